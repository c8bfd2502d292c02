//! Taking cancelled tasks out of a queue a batch at a time.
//!
//! Each removal waits for memory that is not in the cache: the task and its two neighbours. One at a
//! time, from JavaScript, those waits add up. In a loop of their own they overlap, and in order of
//! id there are few.

use alloc::vec;
use alloc::vec::Vec;
use core::mem;

use super::{Queue, TaskId};

/// A sweep of this many takes under a millisecond.
const BATCH: usize = 32_768;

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
        let cancelled = mem::take(&mut self.cancelled);
        let words = self.queue.peak().div_ceil(u64::BITS) as usize;
        // Sorting by bits takes time for every id, so it pays only where many are cancelled.
        if cancelled.len() <= words {
            return cancelled.into_iter().for_each(|id| self.queue.finish(id));
        }
        let mut bits = vec![0_u64; words];
        for id in cancelled {
            bits[(id / u64::BITS) as usize] |= 1 << (id % u64::BITS);
        }
        for (first, mut word) in (0..).step_by(u64::BITS as usize).zip(bits) {
            while word != 0 {
                self.queue.finish(first + word.trailing_zeros());
                word &= word - 1;
            }
        }
    }
}
