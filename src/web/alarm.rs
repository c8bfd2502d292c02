//! The one timer of a queue, and the message that keeps browsers from holding it back.
//!
//! A timer that is set from another is delayed: by 4 ms, and in a page that has long been hidden by
//! up to a minute. Where that matters a message is sent too, and the timer is set again from that.

use core::cell::{Cell, RefCell};

use js_sys::Function;

use super::cause::{ALARM, ALARM_MESSAGE, tagged};
use super::global;
use super::request::Request;
use crate::engine::{Millis, NEVER};

/// A timer that is this late shows that they are throttled, as in an iframe that is out of sight.
const THROTTLED: Millis = 500.0;
/// For how long that is then taken to be so.
const THROTTLED_FOR: Millis = 10_000.0;

#[derive(Default)]
pub struct Alarm {
    at: Cell<Option<Millis>>,
    set_at: Cell<Millis>,
    timer: Cell<Option<Request>>,
    message: Cell<Option<Request>>,
    /// The last message, once it has come. It is kept only while the alarm is set again and again.
    answered: RefCell<Option<Request>>,
    is_in_message: Cell<bool>,
    throttled_until: Cell<Millis>,
}

impl Alarm {
    /// One that is too early is left to ring: with timeouts, every task would move it.
    #[inline(always)]
    pub fn is_stale(&self, wanted_at: Millis, is_idle: bool) -> bool {
        match self.at.get() {
            Some(set_for) => wanted_at < set_for || is_idle,
            None => wanted_at < NEVER || self.answered.borrow().is_some(),
        }
    }

    pub fn set(&self, callback: &Function, at: Millis, now: Millis) {
        let at = (at < NEVER).then_some(at);
        let may_be_chained = !self.is_in_message.take();
        let needs_message = match at {
            Some(at) if at == -NEVER => may_be_chained || self.trusts_messages(now),
            Some(_) => may_be_chained && global::is_hidden(),
            None => false,
        };
        self.at.set(at);
        self.set_at.set(now);
        // Chromium puts a timer of 0 ahead of those that are already due, so the message goes first.
        let delay = |at| if at == -NEVER && needs_message { 1.0 } else { at - now };
        self.timer.set(at.map(|at| Request::timer(&tagged(callback, ALARM), delay(at))));
        let message = || match self.answered.take() {
            Some(answered) => answered.repeat(),
            None => Request::message(&tagged(callback, ALARM_MESSAGE)),
        };
        self.message.set(needs_message.then(message).flatten());
        if at.is_none() {
            self.answered.take();
        }
    }

    /// Says whether the event loop has had a proper turn. In a browser, messages can starve timers and
    /// frames, so one counts only where timers are throttled anyway, or there are no frames.
    pub fn ring(&self, cause: f64, now: Millis) -> bool {
        if self.at.take() == Some(-NEVER) && now - self.set_at.get() > THROTTLED {
            self.throttled_until.set(now + THROTTLED_FOR);
        }
        self.timer.set(None);
        if let Some(message) = self.message.take().filter(|_| cause == ALARM_MESSAGE) {
            self.answered.replace(Some(message));
        }
        self.is_in_message.set(cause == ALARM_MESSAGE);
        cause == ALARM || self.trusts_messages(now)
    }

    fn trusts_messages(&self, now: Millis) -> bool {
        now < self.throttled_until.get() || global::is_hidden() || global::frame_source().is_none()
    }
}
