//! One deadline per task. What it means depends on the task's state when it passes.

use super::heap::{Entry, Heap, Positions};
use super::in_order::InOrder;
use super::listing::Listing;
use super::{Millis, NEVER, TaskId};

/// The ends of delays, back-offs, timeouts and graces.
#[derive(Default)]
pub struct Timers {
    heap: Heap,
    positions: Positions,
    /// Makes equal deadlines pass in the order that they were set.
    set_so_far: u64,
}

impl Timers {
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.heap.is_empty()
    }

    #[inline(never)]
    pub fn get(&self, id: TaskId) -> Option<Millis> {
        Some(self.heap.at(self.positions.get(id)?).key)
    }

    /// The tasks that have a deadline and are wanted, soonest first.
    pub fn list(&mut self, listing: &mut Listing, is_wanted: impl Fn(TaskId) -> bool) {
        let mut timers = InOrder::default();
        timers.add(&mut self.heap, &mut self.positions);
        while listing.has_room()
            && let Some(id) = timers.next_before(None)
        {
            if is_wanted(id) {
                listing.add(id);
            }
        }
    }

    /// Replaces the deadline of `id`.
    pub fn set(&mut self, id: TaskId, at: Millis) {
        self.clear(id);
        if at < NEVER {
            self.set_so_far += 1;
            let entry = Entry { lane: 0, key: at, order: self.set_so_far, id };
            self.heap.push(&mut self.positions, entry);
        }
    }

    #[inline(always)]
    pub fn clear(&mut self, id: TaskId) {
        if let Some(position) = self.positions.get(id) {
            self.heap.remove(&mut self.positions, position);
        }
    }

    /// Replaces each deadline by what `moved` makes of it.
    pub fn move_all(&mut self, moved: &dyn Fn(TaskId, Millis) -> Millis) {
        self.heap.rekey_all(|entry| moved(entry.id, entry.key));
    }

    pub fn earliest(&mut self) -> Millis {
        self.heap.peek(&mut self.positions).map_or(NEVER, |first| first.key)
    }

    /// Takes a task whose deadline has passed.
    pub fn take_due(&mut self, now: Millis) -> Option<TaskId> {
        let id = self.heap.peek(&mut self.positions).filter(|first| first.key <= now)?.id;
        self.clear(id);
        Some(id)
    }
}
