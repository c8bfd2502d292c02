//! How many calls share a message to a worker.

use alloc::vec;
use alloc::vec::Vec;

use crate::engine::{Constraints, Millis};

/// Past this, the cost of a message is too small a part to matter.
const MAX_CALLS: u32 = 256;

/// A whole message, in units fine enough that every batch size has a share of its own.
pub const MESSAGE: u32 = MAX_CALLS * MAX_CALLS;

/// A batch should take about this long: enough to hide the cost of a message, and little enough
/// that priority and cancellation still hold.
const TARGET: Millis = 1.0;

/// A coarse clock reads 0 for quite a lot of work, so a batch grows only by this much at a time.
const GROWTH: u32 = 4;

#[derive(Clone)]
struct Record {
    size: u32,
    /// The size that a slow batch has just cut short. If the next is quick, that was one slow call.
    size_before: u32,
}

/// The batch size that suits each handler. One that has not been timed goes alone.
pub struct BatchSizes(Vec<Record>);

impl Default for BatchSizes {
    fn default() -> Self {
        Self(vec![Record { size: 1, size_before: 0 }; usize::from(u8::MAX) + 1])
    }
}

impl BatchSizes {
    /// How much of a [`MESSAGE`] the task takes.
    pub fn share(&self, task: &Constraints) -> u32 {
        if task.alone { MESSAGE } else { MESSAGE / self.0[usize::from(task.handler)].size }
    }

    /// `handler` was among `calls` that together took `elapsed`.
    pub fn learn(&mut self, handler: u8, calls: u32, elapsed: Millis) {
        let record = &mut self.0[usize::from(handler)];
        let would_fit = (f64::from(calls) * TARGET / elapsed) as u32;
        let ceiling = record.size.max(record.size_before).max(calls * GROWTH);
        let size = would_fit.min(ceiling).clamp(1, MAX_CALLS);
        if size < record.size {
            record.size_before = record.size;
        } else if size > record.size || calls == 1 {
            record.size_before = 0;
        }
        record.size = size;
    }
}

/// The handlers that have run in one batch, a bit each.
#[derive(Clone, Copy, Default)]
pub struct HandlerSet([u64; 4]);

impl HandlerSet {
    pub fn insert(&mut self, handler: u8) {
        self.0[usize::from(handler / 64)] |= 1 << (handler % 64);
    }
}

impl Iterator for HandlerSet {
    type Item = u8;

    fn next(&mut self) -> Option<u8> {
        let (word, index) = self.0.iter_mut().zip(0..).find(|(word, _)| **word != 0)?;
        let bit = word.trailing_zeros() as u8;
        *word &= *word - 1;
        Some(index * 64 + bit)
    }
}
