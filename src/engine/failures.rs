//! How long each key of a group rests after its job has failed.

use fastrand::Rng;
use slab::Slab;

use super::{Millis, NEVER, Retry};

struct Key {
    retry: Retry,
    rests_until: Millis,
}

/// The keys of one group that have failed, and not succeeded since.
pub struct Failures {
    policy: Retry,
    keys: Slab<Key>,
    rng: Rng,
}

impl Failures {
    /// `policy` must have attempts without end. `seed` feeds its jitter.
    pub fn new(policy: Retry, seed: u64) -> Self {
        Self { policy, keys: Slab::new(), rng: Rng::with_seed(seed) }
    }

    /// A key has failed, again if it has a number. Returns its number. It rests until it is told to
    /// [`back_off`](Self::back_off).
    pub fn note(&mut self, key: Option<u32>) -> u32 {
        let Some(key) = key else {
            return self.keys.insert(Key { retry: self.policy.clone(), rests_until: NEVER }) as u32;
        };
        self.keys[key as usize].rests_until = NEVER;
        key
    }

    /// Ends the rest after `wait`, or else after a back-off that grows with each failure.
    pub fn back_off(&mut self, key: u32, now: Millis, wait: Option<Millis>) {
        let key = &mut self.keys[key as usize];
        key.rests_until = now + key.retry.next_wait(wait, &mut self.rng);
    }

    /// Whether it is too soon to run the key again.
    pub fn is_resting(&self, key: u32, now: Millis) -> bool {
        now < self.keys[key as usize].rests_until
    }

    /// Whether the key has gone unwanted for so long that forgetting it makes it fail no more often.
    pub fn has_lapsed(&self, key: u32, now: Millis) -> bool {
        !self.is_resting(key, now - self.policy.max_delay())
    }

    /// Its number is then given to another.
    pub fn forget(&mut self, key: u32) {
        self.keys.remove(key as usize);
    }
}
