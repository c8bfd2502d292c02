//! Telling when a worker is stuck in one call of a batch.
//!
//! A worker says that it has begun a batch, and writes to a journal before each call. It starts none
//! once the batch is 2 ms old. So after a first silence the journal is complete, and the host opens
//! it. After a second it has been read, and the calls that it does not mention can go elsewhere.

use crate::engine::Millis;

/// The time between checks.
pub const INTERVAL: Millis = 10.0;

/// Word may have come just before the first check, so this is two whole intervals: more than the
/// worker's 2 ms and one step of the coarsest clock that browsers give.
const STALLED: u8 = 3;

/// Waiting longer for word is futile: the worker is blocked outside any call. Its grace then ends.
const MAX_SILENT_CHECKS: u8 = 100;

/// Counts the checks that find no word from a worker.
#[derive(Clone, Copy, Default)]
pub struct Watch {
    due: Millis,
    silent_checks: u8,
    has_spoken: bool,
}

impl Watch {
    pub fn new(now: Millis) -> Self {
        Self { due: now + INTERVAL, ..Self::default() }
    }

    pub fn next_check(&self) -> Option<Millis> {
        (self.silent_checks < MAX_SILENT_CHECKS).then_some(self.due)
    }

    pub fn hear(&mut self) {
        (self.silent_checks, self.has_spoken) = (0, true);
    }

    /// However late it comes, a check counts once: a busy host has not been listening.
    pub fn check(&mut self, now: Millis) {
        if self.next_check().is_some_and(|due| due <= now) {
            self.due = now + INTERVAL;
            self.silent_checks += 1;
        }
    }

    /// Whether the worker has fallen silent since it last spoke. It says so once.
    pub fn take_stall(&mut self) -> bool {
        let stalled = self.has_spoken && self.silent_checks >= STALLED;
        self.has_spoken &= !stalled;
        stalled
    }
}
