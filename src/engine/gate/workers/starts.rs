//! Trying again after workers have failed to start, and giving up for a while.

use crate::engine::{Millis, NEVER};

/// After this many rounds of failed starts in a row, the pool stops trying.
const MAX_FAILED_ROUNDS: u32 = 3;
const COOL_DOWN: Millis = 30_000.0;

/// Before the second round. The third waits four times as long.
const FIRST_WAIT: Millis = 100.0;

pub struct Starts {
    failed_rounds: u32,
    cooling_until: Millis,
}

impl Default for Starts {
    fn default() -> Self {
        Self { failed_rounds: 0, cooling_until: -NEVER }
    }
}

impl Starts {
    /// Workers that are started before the next failure are one round.
    pub fn round(&self) -> u32 {
        self.failed_rounds + 1
    }

    pub fn is_allowed(&self, now: Millis) -> bool {
        now >= self.cooling_until
    }

    /// A start of that round has failed. Returns when to try again, unless the rounds are used up.
    pub fn fail(&mut self, round: u32, now: Millis) -> Option<Millis> {
        self.failed_rounds = self.failed_rounds.max(round.min(self.round()));
        if self.failed_rounds >= MAX_FAILED_ROUNDS {
            self.cooling_until = now + COOL_DOWN;
            return None;
        }
        Some(now + FIRST_WAIT * f64::from(self.failed_rounds * self.failed_rounds))
    }
}
