//! What a step took, and what the next is expected to.

use super::Budget;
use crate::engine::pace::coarse_clock::CoarseClock;
use crate::engine::{Millis, NEVER, larger};

/// The weight of the newest sample in a lane's estimate. A quarter follows a change of workload
/// within a slice, and still averages out the 0s and 1s of a 1 ms clock.
const SMOOTHING: f64 = 0.25;

/// The coarsest of the usual clock steps. A step measured at this may have taken no time at all.
const CLOCK_STEP: Millis = 1.0;

/// An estimate below this counts as 0, which a run of zeros would otherwise never reach.
const NEGLIGIBLE: Millis = 0.001;

/// Running totals of a frame queue.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stats {
    /// Slices that ran something.
    pub frames: u64,
    /// Attempts started.
    pub tasks: u64,
    /// Steps that alone took longer than the budget.
    pub overruns: u64,
    /// The length of the latest slice.
    pub last_slice: Millis,
    /// The length of the longest.
    pub longest_slice: Millis,
    /// The length of the latest step.
    pub last_step: Millis,
}

impl Budget {
    /// Measures the step under way, if there is one, and says whether it overran.
    #[inline(always)]
    pub(in crate::engine) fn end_step(&mut self, now: Millis) -> bool {
        !self.was_instant(now) && self.measure_step(now)
    }

    /// Whether the step under way was as quick as expected, so that its lane may go on.
    #[inline(always)]
    pub(in crate::engine) fn was_instant(&self, now: Millis) -> bool {
        self.instant_lane.is_some() && self.step.is_some_and(|(_, started)| started == now)
    }

    /// A lane that gets no turn gets no new sample, so its estimate has to wear off.
    pub(super) fn wear_off_estimate(&mut self, now: Millis, lane: usize) {
        let record = &mut self.lanes[lane];
        if record.passed_over_since < NEVER && now < self.share.span.last_start {
            record.estimate = record.estimate.map(|estimate| estimate * (1.0 - SMOOTHING));
        }
    }

    #[inline(never)]
    pub(super) fn measure_step(&mut self, now: Millis) -> bool {
        self.instant_lane = None;
        let Some((lane, started)) = self.step.take() else {
            return false;
        };
        let measured = larger(now - started, 0.0);
        let limit = self.fixed_limit().unwrap_or(Self::DEFAULT_LIMIT);
        let allowed = larger(larger(limit, self.share.span.deadline - self.start), CLOCK_STEP);
        let (mut took, mut error) = (measured, 0.0);
        self.coarse_clock.note(now);
        if self.coarse_clock.is_in_use() {
            // The slice is counted down by what steps cost. A tick still ends it, in case that has risen.
            (took, error) = (self.coarse_clock.cost(measured), CoarseClock::ERROR);
            self.start += measured - took;
            self.share.span.shift(-took);
        }
        let overran = measured > allowed + error;

        // One huge step says little about the next, so it counts as no more than a full slice.
        let sample = if took > allowed { allowed } else { took };
        let estimate = self.lanes[usize::from(lane)].estimate.get_or_insert(sample);
        *estimate += (sample - *estimate) * SMOOTHING;
        if *estimate < NEGLIGIBLE {
            *estimate = 0.0;
        }

        self.stats.last_step = measured;
        self.stats.last_slice = larger(now - self.start, 0.0);
        self.stats.longest_slice = larger(self.stats.longest_slice, self.stats.last_slice);
        self.stats.overruns += u64::from(overran);
        overran
    }
}
