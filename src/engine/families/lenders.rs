//! The parents that have a slot to lend, in the order of the children that would borrow it.

use crate::engine::heap::{Entry, Heap, Positions};
use crate::engine::table::Table;
use crate::engine::{GroupId, TaskId};

#[derive(Clone, Copy, Default)]
struct Lender {
    /// The partition of its child.
    group: Option<GroupId>,
    is_parked: bool,
}

/// One whose child's partition is full is parked there, as a task would be, to hold up no other.
/// They come back one at a time: each that leaves the line brings back the next.
#[derive(Default)]
pub struct Lenders {
    line: Heap,
    parked: Table<Heap>,
    positions: Positions,
    lenders: Table<Lender>,
}

impl Lenders {
    pub fn has_line(&self) -> bool {
        !self.line.is_empty()
    }

    pub fn first(&mut self) -> Option<TaskId> {
        Some(self.line.peek(&mut self.positions)?.id)
    }

    /// `entry` has the parent's id, and the child's place in line.
    pub fn insert(&mut self, entry: Entry, group: Option<GroupId>) {
        *self.lenders.get_or_fill(entry.id, &Lender::default()) =
            Lender { group, is_parked: false };
        self.line.push(&mut self.positions, entry);
    }

    pub fn remove(&mut self, parent: TaskId) {
        let Some(position) = self.positions.get(parent) else { return };
        let Lender { group, is_parked } = self.lenders[parent];
        match group {
            Some(group) if is_parked => self.parked[group].remove(&mut self.positions, position),
            _ => {
                self.line.remove(&mut self.positions, position);
                group.inspect(|&group| self.unpark(group));
            }
        }
    }

    pub fn park_first(&mut self, group: GroupId) {
        let Some(entry) = self.line.pop(&mut self.positions) else { return };
        self.lenders[entry.id].is_parked = true;
        self.parked.get_or_fill(group, &Heap::default()).push(&mut self.positions, entry);
    }

    /// Follows every change that could let a child of that partition start.
    pub fn unpark(&mut self, group: GroupId) {
        let parked = self.parked.get_mut(group);
        if let Some(entry) = parked.and_then(|parked| parked.pop(&mut self.positions)) {
            self.insert(entry, Some(group));
        }
    }
}
