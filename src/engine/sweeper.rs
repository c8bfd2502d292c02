//! Taking cancelled tasks out of a queue a batch at a time.
//!
//! Each removal waits for memory that is not in the cache: the task and its two neighbours. One at a
//! time, from JavaScript, those waits add up. In a loop of their own, they overlap.

use alloc::vec::Vec;

use super::{Queue, TaskId};

/// Enough for the waits to overlap, and too few to hold up whatever comes next.
const BATCH: usize = 256;

/// Holds a queue, and lets no one see it before the cancelled tasks have been taken out.
pub struct Sweeper {
    queue: Queue,
    cancelled: Vec<TaskId>,
}

impl Sweeper {
    /// Takes charge of `queue`.
    pub fn new(queue: Queue) -> Self {
        Self { queue, cancelled: Vec::new() }
    }

    /// The queue, up to date.
    #[inline(always)]
    pub fn queue(&mut self) -> &mut Queue {
        if !self.cancelled.is_empty() {
            self.sweep();
        }
        &mut self.queue
    }

    /// Forgets a task that has not started. Returns false if that cannot have changed the queue's
    /// demand, since others are still in line and no gate could tell them from this one.
    #[inline(always)]
    pub fn cancel(&mut self, id: TaskId) -> bool {
        self.cancelled.push(id);
        let others_wait = self.queue.in_line() as usize > self.cancelled.len();
        if self.cancelled.len() == BATCH {
            self.sweep();
        }
        !others_wait || self.queue.has_gates()
    }

    #[inline(never)]
    fn sweep(&mut self) {
        for id in self.cancelled.drain(..) {
            self.queue.finish(id);
        }
    }
}
