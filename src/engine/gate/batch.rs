//! How many calls share a message to a worker.

use alloc::vec;
use alloc::vec::Vec;

use crate::engine::{Millis, Terms};

/// Past this, the cost of a message is too small a part to matter.
const MOST_CALLS: u32 = 256;

/// A whole message, in units fine enough that every batch size has a share of its own.
pub const MESSAGE: u32 = MOST_CALLS * MOST_CALLS;

/// A batch should take about this long: enough to hide the cost of a message, and little enough
/// that priority and cancellation still hold.
const TARGET: Millis = 1.0;

/// A coarse clock reads 0 for quite a lot of work, so a batch grows only by this much at a time.
const GROWTH: u32 = 4;

/// The batch size that suits each handler. One that has not been timed goes alone.
pub struct BatchSizes(Vec<u32>);

impl BatchSizes {
    pub fn new() -> Self {
        Self(vec![1; usize::from(u8::MAX) + 1])
    }

    /// How much of a [`MESSAGE`] the task takes.
    pub fn share(&self, terms: &Terms) -> u32 {
        if terms.alone { MESSAGE } else { MESSAGE / self.0[usize::from(terms.handler)] }
    }

    /// `handler` was among `calls` that together took `elapsed`.
    pub fn learn(&mut self, handler: u8, calls: u32, elapsed: Millis) {
        let size = &mut self.0[usize::from(handler)];
        let would_fit = (f64::from(calls) * TARGET / elapsed) as u32;
        *size = would_fit.min((*size).max(calls * GROWTH)).clamp(1, MOST_CALLS);
    }
}
