//! The time that a slice has.

use crate::engine::{Millis, NEVER, larger, smaller};

/// Asking for the next frame takes part of a slice too, and a clock may be a step behind.
const WIND_DOWN: Millis = 0.3;

/// When a slice ends.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    /// No step starts from this time on.
    pub last_start: Millis,
    /// Nor does one that is expected to end after this.
    pub deadline: Millis,
}

impl Span {
    pub const NONE: Self = Self::until(-NEVER);

    pub const fn until(end: Millis) -> Self {
        Self { last_start: end, deadline: end }
    }

    pub fn fixed(start: Millis, length: Millis) -> Self {
        let deadline = start + length;
        Self { last_start: deadline - smaller(length / 10.0, WIND_DOWN), deadline }
    }

    pub fn fits(&self, now: Millis, estimate: Millis) -> bool {
        now < self.last_start && now + estimate <= self.deadline
    }

    pub fn shift(&mut self, by: Millis) {
        self.last_start += by;
        self.deadline += by;
    }

    #[must_use]
    pub fn within(self, other: Self) -> Self {
        Self {
            last_start: smaller(self.last_start, other.last_start),
            deadline: smaller(self.deadline, other.deadline),
        }
    }

    #[must_use]
    pub fn or_longer(self, other: Self) -> Self {
        Self {
            last_start: larger(self.last_start, other.last_start),
            deadline: larger(self.deadline, other.deadline),
        }
    }
}
