//! What the engine knows about one worker.

use super::batch::HandlerSet;
use super::watch::Watch;
use crate::engine::Millis;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Status {
    #[default]
    Absent,
    Starting,
    /// It has said that it is ready.
    Ready,
    /// It has also seen a task through, so its script is sound.
    Proven,
}

#[derive(Clone, Copy, Default)]
pub struct Worker {
    pub status: Status,
    pub start_deadline: Millis,
    /// Tasks sent and not yet accounted for. A worker has one batch at a time.
    pub load: u32,
    /// What is left of the message being filled.
    pub room: u32,
    /// How many more tasks are its fair part.
    pub quota: u32,
    /// Its last report is still to come. Every task may have been accounted for before that.
    pub mid_batch: bool,
    pub ran: HandlerSet,
    pub watch: Watch,
}

impl Worker {
    pub fn is_free(&self) -> bool {
        matches!(self.status, Status::Ready | Status::Proven) && self.load == 0 && !self.mid_batch
    }

    pub fn can_add(&self, share: u32) -> bool {
        self.quota > 0 && self.room >= share
    }

    /// A call that is alone holds up no other, so only a shared batch is watched.
    pub fn next_check(&self) -> Option<Millis> {
        self.watch.next_check().filter(|_| self.load > 1)
    }

    pub fn deadline(&self) -> Option<Millis> {
        if self.status == Status::Starting { Some(self.start_deadline) } else { self.next_check() }
    }
}
