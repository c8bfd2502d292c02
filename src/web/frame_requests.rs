//! What a queue has asked for while it waits for a frame.

use core::cell::Cell;

use js_sys::Function;
use wasm_bindgen::prelude::*;

use super::cause::{NO_FRAME, TURN_TIMER, VISIBILITY, tagged};
use super::global::FrameSource;
use super::request::Request;
use crate::engine::{Millis, NEVER};

#[derive(Default)]
pub struct FrameRequests {
    frame: Cell<Option<Request>>,
    no_frame: Cell<Option<Request>>,
    turn_timer: Cell<Option<Request>>,
    /// Kept from frame to frame: adding and removing it each time takes a twentieth of the budget.
    visibility: Cell<Option<Request>>,
}

impl FrameRequests {
    pub fn listen_for_visibility(&self, callback: &Function) {
        let listen = || Request::visibility(tagged(callback, VISIBILITY));
        self.visibility.set(self.visibility.take().or_else(listen));
    }

    pub fn ask_for_frame(&self, source: FrameSource, callback: &Function) -> Result<(), JsValue> {
        self.frame.set(Some(Request::frame(source, callback)?));
        Ok(())
    }

    /// A turn that is owed already comes by message, which is not throttled.
    pub fn give_up_after(&self, timeout: Millis, callback: &Function) {
        let no_frame = tagged(callback, NO_FRAME);
        let message = (timeout == 0.0).then(|| Request::message(&no_frame)).flatten();
        let timer = || (timeout < NEVER).then(|| Request::timer(&no_frame, timeout));
        self.no_frame.set(message.or_else(timer));
    }

    /// Asks for another turn in this frame. A timer, unlike a message, lets Firefox begin the next.
    pub fn ask_for_turn(&self, callback: &Function) {
        let timer = || Request::timer(&tagged(callback, TURN_TIMER), 0.0);
        self.turn_timer.set(Some(self.turn_timer.take().unwrap_or_else(timer)));
    }

    pub fn withdraw_turn(&self) {
        self.turn_timer.set(None);
    }

    pub fn withdraw_frame(&self) {
        self.withdraw_turn();
        self.no_frame.set(None);
        self.frame.set(None);
    }

    pub fn withdraw_all(&self) {
        self.visibility.set(None);
        self.withdraw_frame();
    }
}
