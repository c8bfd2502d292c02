//! Timing steps on a clock that moves once a frame, as Firefox's does to resist fingerprinting.

use crate::engine::{Millis, larger, smaller};

/// Its step. No other clock moves by multiples of this and nothing else.
const TICK: Millis = 16.667;
/// Firefox rounds it to 0.02 ms, and a clock that steps by 0.1 ms comes no nearer than 0.03.
const TOLERANCE: Millis = 0.025;
/// Over more ticks than this, rounding adds up.
const MOST_TICKS: f64 = 12.0;

/// What is left of the past at each tick: about five ticks count.
const MEMORY: f64 = 0.8;

#[derive(Clone, Copy, Default, PartialEq)]
enum Verdict {
    #[default]
    Unknown,
    Coarse,
    Fine,
}

/// Nearly every step seems to take no time, and a few a whole tick. Their average is the truth.
#[derive(Default)]
pub struct CoarseClock {
    verdict: Verdict,
    last_reading: Option<Millis>,
    time: Millis,
    steps: f64,
}

impl CoarseClock {
    /// How much longer than it was a step may seem: ticks fall at random within their interval.
    pub const ERROR: Millis = 2.0 * TICK + TOLERANCE;

    /// Whether the clock has shown itself to be one.
    #[inline(always)]
    pub fn is_in_use(&self) -> bool {
        self.verdict == Verdict::Coarse
    }

    pub fn note(&mut self, now: Millis) {
        let gap = now - self.last_reading.replace(now).unwrap_or(now);
        if self.verdict == Verdict::Fine || gap > MOST_TICKS * TICK {
            return;
        }
        if !is_multiple(gap, TICK) {
            self.verdict = Verdict::Fine;
        } else if !is_multiple(gap, 1.0) {
            self.verdict = Verdict::Coarse;
        }
    }

    /// What to charge for a step that seemed to take `measured`.
    pub fn cost(&mut self, measured: Millis) -> Millis {
        let kept = if measured > 0.0 { MEMORY } else { 1.0 };
        self.time = self.time * kept + smaller(measured, Self::ERROR);
        self.steps = self.steps * kept + 1.0;
        // Until a tick has been seen, the steps so far may have taken up to one.
        larger(self.time, TICK / 2.0) / self.steps
    }
}

fn is_multiple(time: Millis, unit: Millis) -> bool {
    (time - f64::from((time / unit + 0.5) as u32) * unit).abs() <= TOLERANCE
}
