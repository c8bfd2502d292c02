//! What the engine knows about one worker.

use super::costs::HandlerSet;
use super::feed::Feed;
use super::watch::Watch;
use crate::engine::{Millis, larger, smaller};

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Status {
    #[default]
    Absent,
    /// It has failed to start, and will be tried again.
    Resting,
    Starting,
    /// It has said that it is ready.
    Ready,
    /// It has also seen a task through, so its script is sound.
    Proven,
}

/// Whether more may be sent to a worker before it has answered.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Intake {
    /// It keeps no journal, so nothing could be taken back from it.
    #[default]
    WhenIdle,
    Ahead,
    /// Its calls have been taken back, and it has yet to say that it knows.
    Closed,
}

#[derive(Clone, Default)]
pub struct Worker {
    pub status: Status,
    /// When it is to be ready, or to be tried again.
    pub start_deadline: Millis,
    pub round: u32,
    /// It has a set-up to run once its calls have ended, and is like one that is starting until then.
    pub is_setting_up: bool,
    pub feed: Feed,
    pub intake: Intake,
    pub ran: HandlerSet,
    pub watch: Watch,
    /// When it was last given a call while it had none.
    pub busy_since: Millis,
    /// What the page's clock reads beyond its own.
    clock_offset: Option<Millis>,
}

impl Worker {
    pub fn is_idle(&self) -> bool {
        matches!(self.status, Status::Ready | Status::Proven)
            && self.feed.len() == 0
            && self.intake != Intake::Closed
            && !self.is_setting_up
    }

    pub fn takes_more(&self) -> bool {
        self.intake == Intake::Ahead && !self.watch.is_suspect() && !self.is_setting_up
    }

    /// A call that is alone holds up no other, so only one with others behind it is watched.
    pub fn next_check(&self) -> Option<Millis> {
        self.watch.next_check().filter(|_| self.intake == Intake::Ahead && self.feed.len() > 1)
    }

    pub fn is_coming(&self) -> bool {
        matches!(self.status, Status::Resting | Status::Starting)
            || (self.is_setting_up && self.feed.len() == 0)
    }

    pub fn deadline(&self) -> Option<Millis> {
        if self.is_coming() { Some(self.start_deadline) } else { self.next_check() }
    }

    /// When a message that is read `now` was written, at `written` by the worker's clock. The
    /// quickest message so far shows how the two clocks differ.
    pub fn page_time(&mut self, written: Millis, now: Millis) -> Millis {
        let estimate = self.clock_offset.map_or(now, |offset| written + offset);
        let time = smaller(larger(estimate, self.busy_since), now);
        self.clock_offset = Some(time - written);
        time
    }
}
