//! Reading the tasks in order, at a cost that depends on how many are read and not on how many there are.

use core::iter;

use super::Backlog;
use crate::engine::TaskId;
use crate::engine::in_order::InOrder;

impl Backlog {
    /// The tasks that have started and are not in line, those that are stopping last.
    pub fn started(&self) -> impl Iterator<Item = TaskId> {
        let running = self.lanes.iter().flat_map(|lane| lane.aside(&self.tasks));
        running.chain(self.stopping.iter(&self.tasks))
    }

    /// Does the sorting that heaps put off until they are read.
    pub fn sort(&mut self) {
        let parked = self.groups.iter_mut().flat_map(|group| &mut group.parked);
        for heap in self.lanes.iter_mut().map(|lane| &mut lane.ranked).chain(parked) {
            heap.peek(&mut self.positions);
        }
    }

    /// The tasks that are in line or parked, in the order of their turns. Only after [`sort`](Self::sort).
    pub fn turns(&self) -> impl Iterator<Item = TaskId> {
        let parked = self.groups.iter().flat_map(|group| &group.parked);
        let heaps = self.lanes.iter().map(|lane| &lane.ranked).chain(parked);
        let mut ranked = InOrder::of(heaps).peekable();
        let mut unranked = self.lanes.iter().flat_map(|lane| lane.unranked(&self.tasks)).peekable();
        iter::from_fn(move || {
            let rival = unranked.peek().map(|&id| self.entry(id));
            let first = ranked.next_if(|entry| rival.is_none_or(|rival| entry.precedes(&rival)));
            first.map(|entry| entry.id).or_else(|| unranked.next())
        })
    }

    /// The tasks that have not started, and are out of line.
    pub fn resting(&self) -> impl Iterator<Item = TaskId> {
        self.lanes.iter().flat_map(|lane| lane.resting.iter(&self.tasks))
    }
}
