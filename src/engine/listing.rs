//! Some of a queue's tasks, gathered at a cost that depends on how many are wanted.

use alloc::vec::Vec;

use super::TaskId;

pub struct Listing {
    pub ids: Vec<TaskId>,
    limit: usize,
}

impl Listing {
    pub fn up_to(limit: usize) -> Self {
        Self { ids: Vec::new(), limit }
    }

    pub fn has_room(&self) -> bool {
        self.ids.len() < self.limit
    }

    #[inline(never)]
    pub fn add(&mut self, id: TaskId) {
        if self.has_room() {
            self.ids.push(id);
        }
    }
}
