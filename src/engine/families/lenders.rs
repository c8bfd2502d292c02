//! The parents that have a slot to lend, in the order of the children that would borrow it.

use crate::engine::heap::{Entry, Heap, Positions};
use crate::engine::table::Table;
use crate::engine::{GroupId, TaskId};

#[derive(Clone, Copy, Default)]
struct Lender {
    /// The partition of its child.
    group: Option<GroupId>,
    /// That is its own too.
    is_member: bool,
    is_parked: bool,
}

/// One whose child's partition is full is parked there, as a task would be, to hold up no other.
/// They come back one at a time: each that leaves the line brings back the next.
#[derive(Default)]
pub struct Lenders {
    line: Heap,
    /// A partition lends to its members sooner than to others, so they are parked apart.
    parked: Table<[Heap; 2]>,
    /// Every partition that has had one parked is below this.
    groups: GroupId,
    positions: Positions,
    lenders: Table<Lender>,
    len: u32,
}

impl Lenders {
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn has_line(&self) -> bool {
        !self.line.is_empty()
    }

    pub fn first(&mut self) -> Option<TaskId> {
        Some(self.line.peek(&mut self.positions)?.id)
    }

    /// `entry` has the parent's id, and the child's place in line.
    pub fn insert(&mut self, entry: Entry, group: Option<GroupId>, is_member: bool) {
        let lender = Lender { group, is_member, is_parked: false };
        *self.lenders.get_or_fill(entry.id, &Lender::default()) = lender;
        self.line.push(&mut self.positions, entry);
        self.len += 1;
    }

    pub fn remove(&mut self, parent: TaskId) {
        let Some(position) = self.positions.get(parent) else { return };
        let Lender { group, is_member, is_parked } = self.lenders[parent];
        self.len -= 1;
        match group {
            Some(group) if is_parked => {
                self.parked[group][usize::from(is_member)].remove(&mut self.positions, position);
            }
            _ => {
                self.line.remove(&mut self.positions, position);
                group.inspect(|&group| self.unpark(group));
            }
        }
    }

    pub fn park_first(&mut self, group: GroupId) {
        let Some(entry) = self.line.pop(&mut self.positions) else { return };
        let lender = &mut self.lenders[entry.id];
        lender.is_parked = true;
        self.groups = self.groups.max(group + 1);
        let parked = self.parked.get_or_fill(group, &Default::default());
        parked[usize::from(lender.is_member)].push(&mut self.positions, entry);
    }

    /// Follows every change that could let a child of that partition start.
    pub fn unpark(&mut self, group: GroupId) {
        for parked in self.parked.get_mut(group).into_iter().flatten() {
            if let Some(entry) = parked.pop(&mut self.positions) {
                self.lenders[entry.id].is_parked = false;
                self.line.push(&mut self.positions, entry);
            }
        }
    }

    pub fn unpark_any(&mut self) {
        (0..self.groups).any(|group| {
            self.unpark(group);
            self.has_line()
        });
    }
}
