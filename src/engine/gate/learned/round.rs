//! The latency of a server under one limit.

use crate::engine::{Millis, smaller};

/// Fewer requests say little about how much they vary.
const FEWEST: u32 = 8;
/// With more, the limit would move too slowly, however much they vary.
const MOST: u32 = 200;

/// A mean of logarithms, so that one large download does not pass for a slow server.
#[derive(Clone, Copy, Default)]
pub struct Round {
    /// Requests that started sooner met another limit.
    pub began_at: Millis,
    count: u32,
    sum: f64,
    squares: f64,
}

impl Round {
    pub fn from(began_at: Millis) -> Self {
        Self { began_at, ..Self::default() }
    }

    pub fn add(&mut self, latency: Millis) {
        // No clock can be trusted below a millisecond.
        let sample = log2(latency + 1.0);
        self.count += 1;
        self.sum += sample;
        self.squares += sample * sample;
    }

    /// The mean, once its standard error is within `error`.
    pub fn mean(&self, limit: u32, error: f64) -> Option<f64> {
        let (count, mean, variance) = self.moments();
        let is_precise = variance <= error * error * count || self.count >= MOST;
        // The quickest end first, so the more they vary, the more turns of the limit it takes.
        let is_fair = count >= f64::from(limit) * smaller(1.0 + 2.0 * variance, 4.0);
        (self.count >= FEWEST && is_precise && is_fair).then_some(mean)
    }

    /// The mean so far. The quickest end first, so it is more likely to rise than to fall.
    pub fn least_mean(&self) -> Option<f64> {
        (self.count >= FEWEST).then(|| self.moments().1)
    }

    fn moments(&self) -> (f64, f64, f64) {
        let count = f64::from(self.count);
        let mean = self.sum / count;
        (count, mean, self.squares / count - mean * mean)
    }
}

/// To within 0.01, for a positive number. `core` has no logarithm.
pub fn log2(value: f64) -> f64 {
    const MANTISSA: u64 = 1 << (f64::MANTISSA_DIGITS - 1);
    let exponent = (value.to_bits() / MANTISSA) as f64 - f64::from(f64::MAX_EXP - 1);
    let fraction = (value.to_bits() % MANTISSA) as f64 / MANTISSA as f64;
    exponent + fraction + 0.3466 * fraction * (1.0 - fraction)
}
