//! What the host tells a queue about its partitions, and the servers behind them.

use super::Queue;
use crate::engine::gate::back_offs::BackOffs;
use crate::engine::gate::learned::LearnedLimits;
use crate::engine::gate::partitions::{Partitions, UNNAMED};
use crate::engine::gate::{Outcome, Task};
use crate::engine::{GroupId, Millis, TaskId, larger};

impl Queue {
    /// Limits the tasks of each partition under way. Those already over a lower limit run on.
    pub fn set_partition_concurrency(&mut self, limit: u32) {
        self.gate::<Partitions>().limit = limit;
        self.unpark_all();
    }

    /// Starts learning how much the server of each partition takes, or forgets that.
    pub fn set_learning(&mut self, is_learning: bool) {
        if is_learning {
            self.gate::<LearnedLimits>();
        } else {
            self.gates.uninstall::<LearnedLimits>();
            self.unpark_all();
        }
    }

    /// The server of a partition is overloaded, or without one that of the whole queue. Nothing starts
    /// there for `duration`, which is chosen here if the server did not name one.
    pub fn hold(&mut self, partition: Option<GroupId>, duration: Option<Millis>, now: Millis) {
        let (back_offs, group) = (self.gate::<BackOffs>(), partition.unwrap_or(UNNAMED));
        let until = now + duration.unwrap_or_else(|| back_offs.choose_duration(group, now));
        match partition {
            Some(group) => back_offs.hold(group, until),
            None => back_offs.hold_all(until),
        }
        let others = if partition.is_some() { 0 } else { self.backlog.group_bound() };
        if let Some(limits) = self.gates.get_mut::<LearnedLimits>() {
            let busy = (UNNAMED + 1..others).filter(|&other| self.backlog.members(other) > 0);
            busy.chain([group])
                .for_each(|group| limits.refuse(group, now, duration.unwrap_or(0.0)));
        }
    }

    /// An attempt has ended by itself. It is still to be finished.
    pub fn observe(&mut self, id: TaskId, outcome: Outcome, now: Millis) {
        if self.has_started(id) {
            let task = Task { id, backlog: &self.backlog };
            self.gates.installed.iter_mut().for_each(|gate| gate.observe(task, outcome, now));
        }
    }

    /// Frees the number of a partition for another, and says so, unless it still stands for anything.
    pub fn forget_partition(&mut self, partition: GroupId, now: Millis) -> bool {
        self.tasks_in(partition) == 0
            && self.gates.installed.iter_mut().all(|gate| gate.forget(partition, now))
    }

    /// How many tasks of the partition wait, run or are stopping.
    pub fn tasks_in(&self, partition: GroupId) -> u32 {
        self.backlog.members(partition)
    }

    /// How many tasks of the partition may be under way at present, whatever the others do.
    pub fn limit_of(&self, partition: GroupId) -> u32 {
        let learned = self.gates.get::<LearnedLimits>().map(|limits| limits.limit(partition));
        let fixed = self.gates.get::<Partitions>().filter(|_| partition != UNNAMED);
        learned.unwrap_or(self.gates.slots.limit).min(fixed.map_or(u32::MAX, |gate| gate.limit))
    }

    /// How much longer the partition is held.
    pub fn held_for(&self, partition: GroupId, now: Millis) -> Millis {
        let until = self.gates.get::<BackOffs>().map(|gate| gate.held_until(Some(partition)));
        larger(until.unwrap_or(0.0) - now, 0.0)
    }

    fn unpark_all(&mut self) {
        (0..self.backlog.group_bound()).for_each(|group| self.unpark(group));
    }
}
