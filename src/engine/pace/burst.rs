//! How many tasks a pool starts before it lets microtasks run.
//!
//! An action may do its work only after an `await`, where no reading of the clock before a start
//! would show it. So starts come in bursts, which grow for as long as they prove to be quick.

use crate::engine::{Millis, NEVER};

/// Bounds the harm when quick tasks turn slow, and costs a trivial task a tenth more.
const LARGEST: u32 = 16;

/// The longest that a quick burst takes, with what it sets going: one step of the coarsest usual clock.
const QUICK: Millis = 1.0;

pub struct Burst {
    size: u32,
    started: u32,
    began_at: Millis,
    is_cut_short: bool,
}

impl Default for Burst {
    fn default() -> Self {
        Self { size: 1, started: 0, began_at: -NEVER, is_cut_short: false }
    }
}

impl Burst {
    /// Counts a start, unless the burst is full.
    #[inline(always)]
    pub fn admit(&mut self, now: Millis) -> bool {
        if self.started == 0 {
            self.size = if now - self.began_at > QUICK { 1 } else { LARGEST.min(2 * self.size) };
            self.began_at = now;
        }
        self.is_cut_short = self.started == self.size;
        self.started += u32::from(!self.is_cut_short);
        !self.is_cut_short
    }

    /// Says whether a task was turned away.
    pub fn end(&mut self) -> bool {
        self.started = 0;
        core::mem::take(&mut self.is_cut_short)
    }
}
