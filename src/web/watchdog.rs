//! The timer that gives up on a frame.
//!
//! Setting and clearing one in every frame would take a hundredth of the spare time. So one that is
//! too early is left to ring, and is then set again for the rest of the wait.

use core::cell::{Cell, RefCell};

use js_sys::Function;

use super::cause::{NO_FRAME, tagged};
use super::request::Request;
use crate::engine::{Millis, NEVER};

struct Pending {
    callback: Function,
    rings_at: Millis,
    _request: Request,
}

#[derive(Default)]
pub struct Watchdog {
    pending: RefCell<Option<Pending>>,
    gives_up_at: Cell<Millis>,
}

impl Watchdog {
    pub fn give_up_after(&self, timeout: Millis, callback: &Function, now: Millis) {
        self.gives_up_at.set(now + timeout);
        let is_in_time = |pending: &Pending| timeout > 0.0 && pending.rings_at <= now + timeout;
        if timeout == NEVER {
            self.withdraw();
        } else if !self.pending.borrow().as_ref().is_some_and(is_in_time) {
            self.set(tagged(callback, NO_FRAME), now);
        }
    }

    /// Says whether the wait is over.
    pub fn ring(&self, now: Millis) -> bool {
        let is_early = |pending: &Pending| pending.rings_at.max(now) < self.gives_up_at.get();
        let early = self.pending.take().filter(is_early);
        early.map(|pending| self.set(pending.callback, now)).is_none()
    }

    pub fn withdraw(&self) {
        self.pending.take();
    }

    /// A turn that is owed already comes by message, which is not throttled.
    fn set(&self, callback: Function, now: Millis) {
        let rings_at = self.gives_up_at.get();
        let message = (rings_at == now).then(|| Request::message(&callback)).flatten();
        let _request = message.unwrap_or_else(|| Request::timer(&callback, rings_at - now));
        self.pending.replace(Some(Pending { callback, rings_at, _request }));
    }
}
