//! Which lane gets the next step of a turn.

use super::{Budget, Phase, Urgency};
use crate::engine::backlog::Lane;
use crate::engine::{LaneId, Millis, NEVER};

impl Budget {
    /// Gives the next step to a lane, `top` being the highest with a line, or ends the turn.
    #[inline(always)]
    pub(in crate::engine) fn grant(
        &mut self,
        now: Millis,
        top: usize,
        lanes: &[Lane],
    ) -> Option<usize> {
        if self.instant_lane == Some(top) { Some(top) } else { self.grant_slowly(now, top, lanes) }
    }

    #[inline(always)]
    pub(in crate::engine) fn limits_weight(&self) -> bool {
        self.load.limit < NEVER
    }

    /// Whether the step that `lane` was granted is light enough. If not, the turn ends without it.
    #[inline(never)]
    pub(in crate::engine) fn carry(&mut self, weight: f64, lane: usize, top: usize) -> bool {
        let fits = self.load.add(weight);
        if !fits {
            (self.phase, self.step, self.instant_lane) = (Phase::Spent, None, None);
            self.put_off = (lane != top).then_some(lane);
        }
        fits
    }

    /// Whether the frame has had all the weight that it may.
    pub(in crate::engine) fn is_fully_loaded(&self) -> bool {
        self.load.is_full
    }

    pub(in crate::engine) fn urgency(&self, lane: usize) -> Urgency {
        self.lanes[lane].urgency
    }

    pub(in crate::engine) fn is_outranked(&self, lane: usize) -> bool {
        self.urgency(lane) > self.share.rival
    }

    #[inline(never)]
    fn grant_slowly(&mut self, now: Millis, top: usize, lanes: &[Lane]) -> Option<usize> {
        (self.instant_lane, self.step) = (None, None);
        let lane = self.choose(now, top, lanes)?;
        self.stats.frames += u64::from(!self.has_run);
        (self.has_run, self.turn_has_run, self.may_linger) = (true, true, true);
        self.step = Some((lane as LaneId, now));
        Some(lane)
    }

    fn choose(&mut self, now: Millis, top: usize, lanes: &[Lane]) -> Option<usize> {
        if self.phase == Phase::AntiStarvation {
            match self.take_owed(now, top + 1, lanes) {
                None => self.phase = Phase::Filling,
                owed => return owed,
            }
        }
        let estimate = self.lanes[top].estimate;
        let has_right_of_way = !self.is_outranked(top);
        let fits = has_right_of_way && self.share.span.fits(now, estimate.unwrap_or(0.0));
        match self.phase {
            Phase::Fresh if fits || (has_right_of_way && self.share.is_first) => {
                (self.phase, self.is_fresh) = (Phase::AntiStarvation, false);
                if let Some(lane) = self.put_off.take().filter(|&lane| lanes[lane].has_line()) {
                    self.owed_from = lane + 1;
                    return Some(lane);
                }
            }
            // Other queues have this frame. Many may be in the same case, so each is owed a step
            // only once for each wait, and not in every frame.
            Phase::Fresh if self.share.pays_debts => {
                let owed = self.take_owed(now, top, lanes)?;
                self.lanes[owed].passed_over_since = now;
                return Some(owed);
            }
            Phase::Filling if fits && now >= self.start => {
                let is_instant = estimate == Some(0.0) && !self.coarse_clock.is_in_use();
                self.instant_lane = is_instant.then_some(top);
            }
            phase => {
                if phase == Phase::Filling && has_right_of_way {
                    self.wear_off_estimate(now, top);
                }
                self.phase = Phase::Spent;
                return None;
            }
        }
        self.lanes[top].passed_over_since = NEVER;
        Some(top)
    }

    /// The first lane from `first` down that has been passed over for too long. Each comes once a frame.
    fn take_owed(&mut self, now: Millis, first: usize, lanes: &[Lane]) -> Option<usize> {
        let is_owed = |&lane: &usize| {
            now - self.lanes[lane].passed_over_since >= self.max_wait && lanes[lane].has_line()
        };
        let owed = (first.max(self.owed_from)..lanes.len()).find(is_owed)?;
        self.owed_from = owed + 1;
        Some(owed)
    }
}
