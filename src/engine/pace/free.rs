//! The pace of a queue that does not wait for frames.

use crate::engine::{Millis, NEVER, smaller};

/// Generators let the event loop turn after this long.
const LONGEST_RUN: Millis = 5.0;
/// And they wait this long, so that no microtask can start them again before it has.
const PAUSE: Millis = 1.0;

pub struct Free {
    /// How long abandoned work keeps its slot.
    pub grace: Millis,
    /// Since when generators have had the thread.
    running_since: Millis,
    /// Until when they leave it to others.
    paused_until: Option<Millis>,
}

impl Free {
    pub fn new(grace: Millis) -> Self {
        Self { grace, running_since: NEVER, paused_until: None }
    }

    /// Whether a generator may take its next step now.
    pub fn grant(&mut self, now: Millis) -> bool {
        if now - self.running_since >= LONGEST_RUN {
            self.paused_until = Some(now + PAUSE);
        }
        self.paused_until = self.paused_until.filter(|&until| now < until);
        if self.paused_until.is_none() {
            self.running_since = smaller(self.running_since, now);
        }
        self.paused_until.is_none()
    }

    /// When a generator that was not granted a step will be.
    pub fn paused_until(&self) -> Option<Millis> {
        self.paused_until
    }

    /// Nothing more is to be run for now.
    pub fn rest(&mut self) {
        self.running_since = NEVER;
    }
}
