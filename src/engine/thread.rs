//! What all the queues of one thread have in common.

use core::sync::atomic::{AtomicU64, Ordering};

use super::Millis;

/// A number that can live in a `static`. There is one thread, so nothing is ever contended.
#[derive(Default)]
pub(super) struct Shared(AtomicU64);

impl Shared {
    const fn zero() -> Self {
        Self(AtomicU64::new(0))
    }

    #[inline(always)]
    pub fn get(&self) -> f64 {
        f64::from_bits(self.0.load(Ordering::Relaxed))
    }

    #[inline(always)]
    pub fn set(&self, value: f64) {
        self.0.store(value.to_bits(), Ordering::Relaxed);
    }
}

/// How long pools have kept the event loop from turning, and how long the page has been frozen.
#[derive(Default)]
pub struct Thread {
    /// Since when the event loop is not known to have turned.
    pub(super) held_since: Shared,
    /// The latest time at which a pool had the thread.
    pub(super) last_held: Shared,
    /// How many pools wait for the event loop to turn.
    pub(super) waiting: Shared,
    /// Zero unless it is frozen.
    frozen_since: Shared,
    frozen_for: Shared,
}

impl Thread {
    /// One on which nothing has run.
    pub const fn new() -> Self {
        Self {
            held_since: Shared::zero(),
            last_held: Shared::zero(),
            waiting: Shared::zero(),
            frozen_since: Shared::zero(),
            frozen_for: Shared::zero(),
        }
    }

    /// The page is about to be frozen, or has been thawed. Either may be said twice.
    pub fn set_frozen(&self, is_frozen: bool, now: Millis) {
        let since = self.frozen_since.get();
        if since > 0.0 {
            self.frozen_for.set(self.frozen_for.get() + now - since);
        }
        self.frozen_since.set(if is_frozen { now } else { 0.0 });
    }

    /// Whether it is about to be frozen.
    pub fn is_frozen(&self) -> bool {
        self.frozen_since.get() > 0.0
    }

    /// All the time for which it has been frozen.
    #[inline(always)]
    pub fn frozen_for(&self) -> Millis {
        self.frozen_for.get()
    }
}
