//! Giving a turn to a priority that a pool has passed over for too long.

use alloc::vec::Vec;

use super::backlog::Backlog;
use super::gate::partitions::UNNAMED;
use super::gate::{Gates, Task};
use super::table::Table;
use super::{Millis, NEVER, TaskId, smaller};

/// Such a priority gets one start, and its wait then begins again.
///
/// It can be passed over in the line, or in one partition while it has turns in another. So each of
/// those has a clock for every lane, which says since when.
pub struct Aging {
    max_wait: Millis,
    line: Vec<Millis>,
    partitions: Table<Vec<Millis>>,
}

impl Aging {
    pub fn new(max_wait: Millis) -> Self {
        Self { max_wait, line: Vec::new(), partitions: Table::default() }
    }

    /// The task that is to be asked in place of `head`, which may be that one.
    pub fn choose(
        &mut self,
        head: TaskId,
        backlog: &mut Backlog,
        gates: &Gates,
        now: Millis,
    ) -> TaskId {
        let (mut chosen, mut earliest) = (head, NEVER);
        let mut consider = |clocks: &mut Vec<Millis>, lane: usize, first: Option<TaskId>| {
            clocks.resize(clocks.len().max(lane + 1), NEVER);
            let since = first.map_or(NEVER, |_| smaller(clocks[lane], now));
            clocks[lane] = since;
            if now - since >= self.max_wait && since < earliest {
                (chosen, earliest) = (first.unwrap_or(head), since);
            }
        };
        let group = backlog.constraints(head).group;
        for lane in 0..backlog.lanes().len() {
            let first = backlog.lanes()[lane].has_line().then(|| backlog.head(lane));
            consider(&mut self.line, lane, first);
            // One that is parked is owed the room that the head is about to take there.
            if let Some(group) = group.filter(|_| !gates.parks(Task { id: head, backlog })) {
                let parked = backlog.first_parked_in(group, lane);
                consider(self.partitions.get_or_fill(group, &Vec::new()), lane, parked);
            }
        }
        first_like(chosen, backlog, gates)
    }

    /// The task's lane has had its turn.
    pub fn note_start(&mut self, id: TaskId, backlog: &Backlog) {
        let partition =
            backlog.constraints(id).group.and_then(|group| self.partitions.get_mut(group));
        for clocks in partition.into_iter().chain([&mut self.line]) {
            if let Some(since) = clocks.get_mut(usize::from(backlog.entry(id).lane)) {
                *since = NEVER;
            }
        }
    }

    /// The queue is empty.
    pub fn release_memory(&mut self) {
        self.partitions = Table::default();
    }
}

/// The turn is the lane's, so it goes to a task that is ahead of `id` there, in line or parked with it.
fn first_like(id: TaskId, backlog: &mut Backlog, gates: &Gates) -> TaskId {
    let lane = usize::from(backlog.entry(id).lane);
    let in_line = backlog.lanes()[lane].has_line().then(|| backlog.head(lane));
    let first = earlier(id, in_line, backlog);
    let parked = backlog.first_parked_in(backlog.constraints(first).group.unwrap_or(UNNAMED), lane);
    earlier(first, parked.filter(|&id| !gates.parks(Task { id, backlog })), backlog)
}

fn earlier(id: TaskId, rival: Option<TaskId>, backlog: &Backlog) -> TaskId {
    rival.filter(|&rival| backlog.entry(rival).precedes(&backlog.entry(id))).unwrap_or(id)
}
