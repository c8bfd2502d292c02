//! Telling what a worker's silence means.
//!
//! A worker that has calls waiting writes to a journal before each, and starts none after one that was
//! slow. So after a first silence the journal is complete, and the host opens it. After a second it has
//! been read, and the calls that it does not mention can go elsewhere.

use crate::engine::Millis;

/// The time between checks.
pub const INTERVAL: Millis = 10.0;

/// Word may have come just before the first check, so this is four whole intervals: more than a slow
/// call and one step of the coarsest clock that browsers give.
const STALLED: u8 = 5;

/// The call under way is slow by now, so whatever followed it would be handed back.
const SUSPECT: u8 = 3;

/// Waiting longer for word is futile: the worker is blocked outside any call. Its grace then ends.
const MAX_SILENT_CHECKS: u8 = 100;

/// A page that has been busy may find its timer ahead of the answer, so this many more must fire.
const CONFIRMATIONS: u8 = 2;

/// Counts the checks that find no word from a worker.
#[derive(Clone, Copy, Default)]
pub struct Watch {
    due: Millis,
    silent_checks: u8,
    has_spoken: bool,
    /// How many timers have fired since a deadline passed, if one has: to start, a timeout or a grace.
    overdue: Option<u8>,
}

impl Watch {
    pub fn new(now: Millis) -> Self {
        Self { due: now + INTERVAL, ..Self::default() }
    }

    pub fn next_check(&self) -> Option<Millis> {
        (self.silent_checks < MAX_SILENT_CHECKS).then_some(self.due)
    }

    pub fn hear(&mut self) {
        (self.silent_checks, self.has_spoken, self.overdue) = (0, true, None);
    }

    pub fn is_suspect(&self) -> bool {
        self.silent_checks >= SUSPECT
    }

    /// However late it comes, a check counts once: a busy host has not been listening.
    pub fn check(&mut self, now: Millis) {
        self.overdue = self.overdue.map(|timers| timers.saturating_add(1));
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

    /// A deadline has passed. Says whether an answer that came in time would have been read by now.
    pub fn confirm_overdue(&mut self) -> bool {
        let is_confirmed = *self.overdue.get_or_insert(0) >= CONFIRMATIONS;
        if is_confirmed {
            self.overdue = None;
        }
        is_confirmed
    }
}
