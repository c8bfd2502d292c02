//! What a queue has asked for while it waits for a frame.

use core::cell::Cell;

use js_sys::Function;
use wasm_bindgen::prelude::*;

use super::cause::{TURN_TIMER, VISIBILITY, tagged};
use super::global::FrameSource;
use super::request::Request;
use super::watchdog::Watchdog;

#[derive(Default)]
pub struct FrameRequests {
    frame: Cell<Option<Request>>,
    pub watchdog: Watchdog,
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
        self.frame.set(None);
    }

    pub fn withdraw_all(&self) {
        self.visibility.set(None);
        self.watchdog.withdraw();
        self.withdraw_frame();
    }
}
