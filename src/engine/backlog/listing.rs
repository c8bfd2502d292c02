//! Reading the tasks in order. These are loops, because iterators of iterators take kilobytes of wasm.

use super::Backlog;
use super::tasks::END;
use crate::engine::TaskId;
use crate::engine::in_order::InOrder;
use crate::engine::listing::Listing;

impl Backlog {
    /// The tasks that have started and are not in line, those that are stopping last.
    pub fn list_started(&self, listing: &mut Listing) {
        for lane in &self.lanes {
            self.walk(lane.first_aside(), lane.first_unranked(), listing, &|_| true);
        }
        self.walk(self.stopping.front().unwrap_or(END), END, listing, &|_| true);
    }

    /// The tasks that are in line or parked, in the order of their turns.
    pub fn list_turns(&mut self, listing: &mut Listing) {
        let mut ranked = InOrder::default();
        for group in self.groups.pages_mut().iter_mut().flatten() {
            for heap in &mut group.parked {
                ranked.add(heap, &mut self.positions);
            }
        }
        for lane in &mut self.lanes {
            let mut unranked = lane.first_unranked();
            ranked.add(&mut lane.ranked, &mut self.positions);
            while unranked != END && listing.has_room() {
                match ranked.next_before(Some(self.tasks.entry(unranked))) {
                    Some(id) => listing.add(id),
                    None => {
                        listing.add(unranked);
                        unranked = self.tasks[unranked].next;
                    }
                }
            }
        }
        while listing.has_room()
            && let Some(id) = ranked.next_before(None)
        {
            listing.add(id);
        }
    }

    /// The tasks that have not started and are out of line, if they are wanted.
    pub fn list_resting(&self, listing: &mut Listing, is_wanted: &dyn Fn(TaskId) -> bool) {
        for lane in &self.lanes {
            self.walk(lane.resting.front().unwrap_or(END), END, listing, is_wanted);
        }
    }

    #[inline(never)]
    fn walk(
        &self,
        mut id: TaskId,
        end: TaskId,
        listing: &mut Listing,
        is_wanted: &dyn Fn(TaskId) -> bool,
    ) {
        while id != end && listing.has_room() {
            if is_wanted(id) {
                listing.add(id);
            }
            id = self.tasks[id].next;
        }
    }
}
