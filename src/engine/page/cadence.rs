//! When a frame queue takes a turn without a frame.

use crate::engine::numbers::Exchange;
use crate::engine::{Millis, NEVER};

/// One frame of the most common display.
pub const FRAME: Millis = 1000.0 / 60.0;

/// Timers count whole milliseconds.
const FRAME_TIMER: Millis = 16.0;

/// A visible page can be this slow to paint. Any slower, and its frames have stopped.
const FRAME_TIMEOUT: Millis = 200.0;

/// Timers in a hidden page fire about once a second. Turns missed for longer are not made up.
const CATCH_UP: Millis = 2000.0;

/// What the host knows about the frames that it can expect.
#[derive(Clone, Copy, Debug, Default)]
pub struct Surroundings {
    /// Whether the page is hidden.
    pub hidden: bool,
    /// Whether a frame could be asked for.
    pub has_frames: bool,
    /// Whether the application supplies the frames, and so decides when there are none.
    pub own_frames: bool,
}

/// Keeps a page at about 60 turns a second where frames are throttled or missing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cadence {
    /// When the next turn is owed. In a hidden page it falls behind, and is caught up in a burst.
    next_turn: Millis,
    frames_stopped: bool,
}

impl Cadence {
    /// How long to wait for a frame before going on without one. 0 means that a turn is owed.
    pub fn frame_timeout(&self, now: Millis, around: Surroundings) -> Millis {
        if self.is_unseen(around) {
            (self.next_turn - now).clamp(0.0, FRAME)
        } else if !around.has_frames {
            FRAME_TIMER
        } else if around.own_frames {
            NEVER
        } else {
            FRAME_TIMEOUT
        }
    }

    /// Whether the page is hidden, or is denied frames as if it were: an iframe out of sight, say.
    pub fn is_unseen(&self, around: Surroundings) -> bool {
        around.hidden || (self.frames_stopped && around.has_frames && !around.own_frames)
    }

    /// The cadence after a turn at `now`.
    #[must_use]
    pub fn after_turn(mut self, now: Millis, around: Surroundings, in_frame: bool) -> Self {
        self.frames_stopped = !in_frame && !around.hidden;
        let catch_up = if self.is_unseen(around) { CATCH_UP } else { 0.0 };
        self.next_turn = self.next_turn.max(now - catch_up).min(now) + FRAME;
        self
    }

    /// Work has come to a visible page that had none, so no turn has been missed.
    pub(super) fn restart(&mut self, now: Millis) {
        if !self.frames_stopped {
            self.next_turn = now;
        }
    }

    pub(super) fn exchange(&mut self, exchange: &mut Exchange) {
        exchange.number(&mut self.next_turn);
        exchange.flag(&mut self.frames_stopped);
    }
}
