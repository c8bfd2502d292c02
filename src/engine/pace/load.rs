//! The weight that starts in one frame.

use crate::engine::NEVER;
use crate::engine::gate::ROUNDING;

/// Counts what a clock cannot see, such as the bytes that steps send to the GPU.
pub struct Load {
    pub limit: f64,
    /// None until the frame's first step, which always fits.
    total: Option<f64>,
    /// Whether a step has been turned away in this frame.
    pub is_full: bool,
}

impl Default for Load {
    fn default() -> Self {
        Self { limit: NEVER, total: None, is_full: false }
    }
}

impl Load {
    pub fn empty(&mut self) {
        (self.total, self.is_full) = (None, false);
    }

    /// Adds a step if it fits, and says whether it did.
    pub fn add(&mut self, weight: f64) -> bool {
        self.is_full = self.total.is_some_and(|total| total + weight > self.limit * ROUNDING);
        if !self.is_full {
            *self.total.get_or_insert(0.0) += weight;
        }
        !self.is_full
    }
}
