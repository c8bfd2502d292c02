//! How far ahead a worker has to be fed: as long as the page takes to answer it.

use super::costs::{Cost, cost_of};
use crate::engine::{Millis, larger, smaller};

/// A page is taken to be rendering until it has shown otherwise.
const FIRST_DELAY: Millis = 12.0;

/// A delay is forgotten over about this much of the workers' time.
const MEMORY: Millis = 150.0;

/// A worker reads its messages only this often, so even a prompt page has to be that far ahead.
const LEAST: Millis = 3.0;

/// Past this, priority and cancelling matter more than a page that is that busy.
const MOST: Millis = 50.0;

/// Arguments that wait cost memory and cache, so they are allowed this many kilobytes for each
/// millisecond of delay, within bounds.
const SIZE_RATE: f64 = 512.0;
const LEAST_SIZE: u32 = 1024;
const MOST_SIZE: u32 = 8192;

/// The longest that a report has lately waited to be read.
pub struct Horizon {
    delay: Millis,
}

impl Default for Horizon {
    fn default() -> Self {
        Self { delay: FIRST_DELAY }
    }
}

impl Horizon {
    /// A report of `elapsed` of work was read after `delay`.
    pub fn learn(&mut self, delay: Millis, elapsed: Millis) {
        self.delay = larger(smaller(delay, MOST), self.delay * MEMORY / (MEMORY + elapsed));
    }

    /// In kilobytes.
    pub fn size(&self) -> u32 {
        ((SIZE_RATE * self.delay) as u32).clamp(LEAST_SIZE, MOST_SIZE)
    }

    /// With room for calls that are quicker than expected.
    pub fn cost(&self) -> Cost {
        cost_of(smaller(LEAST + 1.5 * self.delay, MOST))
    }
}
