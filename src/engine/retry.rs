//! Exponential back-off.

use fastrand::Rng;

use super::{Millis, NEVER};

/// A request that is throttled this often, while others are served, is itself the cause.
const MOST_REFUNDS: u8 = 6;

/// How a back-off is spread, so that tasks which failed together do not return together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Jitter {
    /// Anywhere up to the back-off.
    Full = 0,
    /// Anywhere in its upper half.
    Equal = 1,
    /// Anywhere from the least delay to three times the last wait.
    Decorrelated = 2,
    /// The back-off itself.
    None = 3,
}

/// The retries that one task has left.
#[derive(Clone, Debug)]
pub struct Retry {
    retries_left: u32,
    min_delay: Millis,
    max_delay: Millis,
    factor: f64,
    jitter: Jitter,
    /// What the next wait is drawn from, before the cap.
    backoff: Millis,
    /// When its own back-off ends. It may sleep longer, for its server's sake.
    pub(super) ready_at: Millis,
    /// How many answers its server had given when it was last throttled.
    answers_seen: Option<u32>,
    refunds: u8,
}

impl Retry {
    /// `attempts` counts the first one.
    pub fn new(
        attempts: u32,
        min_delay: Option<Millis>,
        max_delay: Option<Millis>,
        factor: Option<f64>,
        jitter: Jitter,
    ) -> Self {
        let min_delay = min_delay.unwrap_or(100.0);
        Self {
            retries_left: attempts.saturating_sub(1),
            min_delay,
            max_delay: max_delay.unwrap_or(min_delay.max(30_000.0)),
            factor: factor.unwrap_or(2.0),
            jitter,
            backoff: min_delay,
            ready_at: NEVER,
            answers_seen: None,
            refunds: 0,
        }
    }

    /// The attempt has been throttled by a server that has given that many `answers`. If it has given any
    /// since the last such attempt, this one was only unlucky, and does not count.
    pub(super) fn note_throttled(&mut self, answers: u32) {
        if self.answers_seen.replace(answers).is_some_and(|seen| seen != answers)
            && self.refunds < MOST_REFUNDS
        {
            self.refunds += 1;
            self.retries_left += 1;
        }
    }

    pub(super) fn is_spent(&self) -> bool {
        self.retries_left == 0
    }

    pub(super) fn max_delay(&self) -> Millis {
        self.max_delay
    }

    /// Uses up one retry, and says how long to wait before it: as long as is `given`, or else the
    /// back-off. NaN, as from a Retry-After that holds a date, counts as not given.
    pub(super) fn next_wait(&mut self, given: Option<Millis>, rng: &mut Rng) -> Millis {
        self.retries_left -= 1;
        let capped = self.backoff.min(self.max_delay);
        let (least, most) = match self.jitter {
            Jitter::Full => (0.0, capped),
            Jitter::Equal => (capped / 2.0, capped),
            Jitter::Decorrelated => (self.min_delay, capped * 3.0),
            Jitter::None => (capped, capped),
        };
        let wait = (least + (most - least) * rng.f64()).min(self.max_delay);
        self.backoff = match self.jitter {
            Jitter::Decorrelated => wait,
            _ => capped * self.factor,
        };
        given.filter(|given| !given.is_nan()).unwrap_or(wait)
    }
}
