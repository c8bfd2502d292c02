//! Requests to be called back. Dropping one withdraws it, and lets go of the callback.

use js_sys::Function;
use wasm_bindgen::prelude::*;
use web_sys::{Document, MessageChannel};

use super::global::{self, FrameSource};
use crate::engine::Millis;

const VISIBILITY_CHANGE: &str = "visibilitychange";

pub enum Request {
    Frame(FrameSource, JsValue),
    Timer(JsValue),
    Message(MessageChannel),
    Visibility(Document, Function),
}

impl Request {
    pub fn frame(source: FrameSource, callback: &Function) -> Result<Self, JsValue> {
        let handle = source.request(callback)?;
        Ok(Self::Frame(source, handle))
    }

    pub fn timer(callback: &Function, delay: Millis) -> Self {
        // Timers round down, and one that fires early has only to be set again.
        // The cast saturates where a timer would overflow.
        Self::Timer(global::set_timeout(callback, ((delay + 0.999_999) as i32).max(0)))
    }

    /// The next turn of the event loop, which unlike a timer is not throttled in a hidden page.
    pub fn message(callback: &Function) -> Option<Self> {
        let channel = MessageChannel::new().ok()?;
        channel.port1().set_onmessage(Some(callback));
        Self::Message(channel).repeat()
    }

    /// Once a message has come, sends another. A new channel for each makes Firefox pause for longer.
    pub fn repeat(self) -> Option<Self> {
        let Self::Message(channel) = &self else { return None };
        channel.port2().post_message(&JsValue::NULL).ok()?;
        Some(self)
    }

    pub fn visibility(callback: Function) -> Option<Self> {
        let document = global::document()?;
        document.add_event_listener_with_callback(VISIBILITY_CHANGE, &callback).ok()?;
        Some(Self::Visibility(document, callback))
    }
}

impl Drop for Request {
    fn drop(&mut self) {
        // A request that cannot be withdrawn, from an ended `XRSession` say, costs one empty turn.
        match self {
            Self::Frame(source, handle) => drop(source.cancel(handle)),
            Self::Timer(handle) => global::clear_timeout(handle),
            Self::Message(channel) => channel.port1().close(),
            Self::Visibility(document, callback) => {
                drop(document.remove_event_listener_with_callback(VISIBILITY_CHANGE, callback));
            }
        }
    }
}
