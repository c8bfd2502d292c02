//! What the host tells a queue about its partitions, and the servers behind them.

use super::Queue;
use crate::engine::gate::back_offs::{BackOffs, LONGEST_WAIT, Overload};
use crate::engine::gate::learned::LearnedLimits;
use crate::engine::gate::partitions::{Partitions, UNNAMED};
use crate::engine::gate::{Outcome, Task};
use crate::engine::{Constraints, GroupId, Millis, TaskId, larger, smaller};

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
    /// there for `duration`.
    pub fn hold(&mut self, partition: Option<GroupId>, duration: Millis, now: Millis) {
        let Some(group) = partition else {
            self.gate::<BackOffs>().hold_all(now + duration);
            for group in UNNAMED..self.backlog.group_bound().max(UNNAMED + 1) {
                if group == UNNAMED || self.tasks_in(group) > 0 {
                    self.lower_limit(group, duration, now);
                }
            }
            return;
        };
        self.gate::<BackOffs>().hold(group, now + duration);
        self.lower_limit(group, duration, now);
    }

    /// The same for a refusal whose task is about to fail, and whose server may have `asked` for a time.
    /// Returns false if the tasks that wait for that server should be given up.
    pub fn note_refusal(
        &mut self,
        partition: GroupId,
        overload: Overload,
        asked: Option<Millis>,
        now: Millis,
    ) -> bool {
        let back_offs = self.gate::<BackOffs>();
        let chosen = back_offs.note_refusal(partition, overload, now);
        let obeyed = asked.filter(|&asked| asked <= LONGEST_WAIT);
        back_offs.hold(partition, now + obeyed.unwrap_or(chosen));
        let is_hopeless = back_offs.take_hopeless(partition, now) || obeyed != asked;
        self.lower_limit(partition, obeyed.unwrap_or(0.0), now);
        !is_hopeless
    }

    /// The task's server has just said that this client asks too often. That may earn it another attempt.
    pub fn note_throttled(&mut self, id: TaskId) {
        let server = self.gates.get::<BackOffs>().zip(self.backlog.constraints(id).group);
        let answers = server.map_or(0, |(gate, group)| gate.answers(group));
        if let Some(retry) = &mut self.backlog.constraints_mut(id).retry {
            retry.note_throttled(answers);
        }
    }

    /// An attempt has ended by itself. It is still to be finished.
    pub fn observe(&mut self, id: TaskId, outcome: Outcome, now: Millis) {
        if self.has_started(id) {
            let task = Task { id, backlog: &self.backlog };
            self.gates.installed.iter_mut().for_each(|gate| gate.observe(task, outcome, now));
        }
        if let Some(group) = self.backlog.constraints(id).group
            && self.gates.get_mut::<BackOffs>().is_some_and(|gate| gate.take_recovery(group))
        {
            self.end_sit_outs(group);
        }
    }

    /// How long a task that has failed should wait for its server's sake.
    pub(super) fn sit_out(&self, id: TaskId) -> Millis {
        let server = self.gates.get::<BackOffs>().zip(self.backlog.constraints(id).group);
        server.map_or(0.0, |(gate, group)| gate.sit_out(group, self.tasks_in(group)))
    }

    fn end_sit_outs(&mut self, partition: GroupId) {
        let backlog = &*self.backlog;
        self.timers.move_all(&|id, at| match backlog.constraints(id) {
            Constraints { group: Some(group), retry: Some(retry), .. }
                if *group == partition && !backlog.state(id).has_started() =>
            {
                smaller(at, retry.ready_at)
            }
            _ => at,
        });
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

    #[inline(never)]
    fn lower_limit(&mut self, partition: GroupId, hold: Millis, now: Millis) {
        if let Some(limits) = self.gates.get_mut::<LearnedLimits>() {
            limits.refuse(partition, now, hold);
        }
    }

    fn unpark_all(&mut self) {
        (0..self.backlog.group_bound()).for_each(|group| self.unpark(group));
    }
}
