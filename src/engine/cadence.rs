//! When a frame queue takes a turn without a frame.

use super::{Millis, NEVER};

/// One frame of the most common display.
pub const FRAME: Millis = 1000.0 / 60.0;

/// Timers count whole milliseconds.
const FRAME_TIMER: Millis = 16.0;

/// A visible page can be this slow to paint. Any slower, and its frames have stopped.
const FRAME_TIMEOUT: Millis = 200.0;

/// Timers in a hidden page fire about once a second. Turns missed for longer are not made up.
const CATCH_UP: Millis = 2000.0;

/// What the host knows about the frames that it can expect.
#[derive(Clone, Copy, Debug)]
pub struct Surroundings {
    /// Whether the page is hidden.
    pub hidden: bool,
    /// Whether a frame could be asked for.
    pub has_frames: bool,
    /// Whether the application supplies the frames, and so decides when there are none.
    pub own_frames: bool,
}

/// Keeps a queue at about 60 turns a second where frames are throttled or missing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cadence {
    /// When the next turn is owed. In a hidden page it falls behind, and is caught up in a burst.
    next_turn: Millis,
    frames_stopped: bool,
}

impl Cadence {
    /// How long to wait for a frame before going on without one. 0 means that a turn is owed.
    pub fn frame_timeout(&self, now: Millis, around: Surroundings) -> Millis {
        if around.hidden {
            (self.next_turn - now).clamp(0.0, FRAME)
        } else if around.has_frames && around.own_frames {
            NEVER
        } else if around.has_frames && !self.frames_stopped {
            FRAME_TIMEOUT
        } else {
            FRAME_TIMER
        }
    }

    /// The cadence after a turn at `now`.
    #[must_use]
    pub fn after_turn(self, now: Millis, hidden: bool, in_frame: bool) -> Self {
        let catch_up = if hidden { CATCH_UP } else { 0.0 };
        Self {
            next_turn: self.next_turn.max(now - catch_up).min(now) + FRAME,
            frames_stopped: !in_frame && !hidden,
        }
    }
}
