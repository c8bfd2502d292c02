//! How much of each frame is spare, learnt from when frames begin.

use super::cadence::FRAME;
use crate::engine::numbers::Exchange;
use crate::engine::{Millis, NEVER};

/// However slow the display, a slice stays short of a long task.
const LONGEST_PERIOD: Millis = 2.0 * FRAME;

/// Slices that fill the frame would hide a display that has become faster. So each epoch opens
/// with a few that come in pieces, and closes by forgetting what it did not see again.
const EPOCH_FRAMES: u32 = 90;
const PROBE_FRAMES: u32 = 2;
/// Short enough to see 144 Hz from 60 Hz.
const PROBE_SHARE: f64 = 0.4;

/// If frames are still missed after backing off for this many, the display has become slower.
const SLOWDOWN_FRAMES: u32 = 12;

/// A display may skip a frame that cannot start on time. So a miss ends the slack for this long.
const NO_SLACK_FRAMES: u32 = 600;

/// The end of the spare time in the current frame.
pub struct Headroom {
    period: Millis,
    shortest_in_epoch: Millis,
    frame_in_epoch: u32,
    /// Kept free at the end of a frame. It grows when frames are missed, and then wears off.
    margin: Millis,
    missed_in_a_row: u32,
    no_slack_frames: u32,
    /// `NEVER` after a gap that means nothing.
    last_frame: Millis,
    last_interval: Millis,
}

impl Headroom {
    pub const fn new() -> Self {
        Self {
            period: FRAME,
            shortest_in_epoch: NEVER,
            frame_in_epoch: 0,
            margin: 0.0,
            missed_in_a_row: 0,
            no_slack_frames: 0,
            last_frame: NEVER,
            last_interval: NEVER,
        }
    }

    pub fn exchange(&mut self, exchange: &mut Exchange) {
        exchange.number(&mut self.period);
        exchange.number(&mut self.shortest_in_epoch);
        exchange.count(&mut self.frame_in_epoch);
        exchange.number(&mut self.margin);
        exchange.count(&mut self.missed_in_a_row);
        exchange.count(&mut self.no_slack_frames);
        exchange.number(&mut self.last_frame);
        exchange.number(&mut self.last_interval);
    }

    /// Notes a frame that began at `start`.
    pub fn frame(&mut self, start: Millis) {
        let last = core::mem::replace(&mut self.last_frame, start);
        if start > last {
            self.learn(start - last);
        }
    }

    /// The time from one frame to the next.
    pub fn period(&self) -> Millis {
        self.period
    }

    /// How long after the start of this frame work should stop.
    pub fn spare(&self) -> Millis {
        self.period - self.margin
    }

    /// How much of that may pass before the browser has a chance to begin another frame.
    pub fn unbroken(&self) -> Millis {
        let is_probe = self.frame_in_epoch < PROBE_FRAMES;
        if is_probe { self.spare().min(self.period * PROBE_SHARE) } else { self.spare() }
    }

    /// How far a last step may run into the next frame. That frame then starts a little late, and
    /// makes up for it with a shorter slice.
    pub fn slack(&self) -> Millis {
        if self.no_slack_frames == 0 { self.period / 8.0 } else { 0.0 }
    }

    /// No frame is being asked for, so the gap before the next one means nothing.
    pub fn interrupt(&mut self) {
        self.last_frame = NEVER;
    }

    fn learn(&mut self, interval: Millis) {
        let missed = interval > 1.5 * self.period;
        self.no_slack_frames =
            if missed { NO_SLACK_FRAMES } else { self.no_slack_frames.saturating_sub(1) };
        self.missed_in_a_row = if missed { self.missed_in_a_row + 1 } else { 0 };
        self.margin = if missed {
            (2.0 * self.margin + 0.5).min(0.75 * self.period)
        } else {
            0.95 * self.margin
        };

        // One short interval is a late frame catching up. Two in a row are the display.
        let sustained = interval.max(self.last_interval).min(LONGEST_PERIOD);
        self.last_interval = interval;
        self.period = self.period.min(sustained);
        self.shortest_in_epoch = self.shortest_in_epoch.min(sustained);

        self.frame_in_epoch += 1;
        if self.missed_in_a_row == SLOWDOWN_FRAMES {
            (self.period, self.shortest_in_epoch, self.margin) = (sustained, sustained, 0.0);
        }
        if self.frame_in_epoch == EPOCH_FRAMES {
            self.frame_in_epoch = 0;
            self.period = self.shortest_in_epoch;
            self.shortest_in_epoch = NEVER;
        }
    }
}
