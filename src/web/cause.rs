//! What a driver's callback is called with. A frame gives its timestamp; the rest say who they are.

use js_sys::Function;
use wasm_bindgen::prelude::*;

pub const ALARM: f64 = -1.0;
pub const NO_FRAME: f64 = -2.0;
pub const TURN_TIMER: f64 = -3.0;
pub const VISIBILITY: f64 = -4.0;
pub const ALARM_MESSAGE: f64 = -5.0;

// These two come from other queues, so they are part of the shared record's version.
pub const WOKEN: f64 = -6.0;
pub const WARNED: f64 = -7.0;

/// Makes what calls `callback` with that cause.
pub fn tagged(callback: &Function, cause: f64) -> Function {
    callback.bind1(&JsValue::UNDEFINED, &JsValue::from(cause)).unchecked_into()
}
