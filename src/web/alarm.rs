//! The one timer of a queue.

use core::cell::Cell;

use js_sys::Function;

use super::cause::{ALARM, ALARM_MESSAGE, tagged};
use super::global;
use super::request::Request;
use crate::engine::{Millis, NEVER};

pub struct Alarm {
    at: Cell<Millis>,
    timer: Cell<Option<Request>>,
    message: Cell<Option<Request>>,
    rang_by_message: Cell<bool>,
}

impl Alarm {
    pub fn new() -> Self {
        let (timer, message, rang_by_message) = Default::default();
        Self { at: Cell::new(NEVER), timer, message, rang_by_message }
    }

    /// One that is too early is left to ring: with timeouts, every task would move it.
    #[inline(always)]
    pub fn is_stale(&self, wanted_at: Millis, is_empty: bool) -> bool {
        let set_for = self.at.get();
        wanted_at < set_for || (set_for < NEVER && is_empty)
    }

    /// Timers are throttled and messages are not, so a queue that waits only for the event loop gets
    /// both. So does one in a hidden page, to set its timer again from the message: one that is set
    /// from another timer may be held for a minute.
    pub fn set(&self, callback: &Function, at: Millis, now: Millis) {
        let may_be_chained = !self.rang_by_message.take();
        let needs_message = at == -NEVER || (at < NEVER && may_be_chained && global::is_hidden());
        self.at.set(at);
        self.timer.set((at < NEVER).then(|| Request::timer(&tagged(callback, ALARM), at - now)));
        let message = || Request::message(&tagged(callback, ALARM_MESSAGE));
        self.message.set(needs_message.then(message).flatten());
    }

    pub fn ring(&self, cause: f64) {
        self.rang_by_message.set(cause == ALARM_MESSAGE);
        self.at.set(NEVER);
        self.timer.set(None);
        self.message.set(None);
    }
}
