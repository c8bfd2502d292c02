//! The global scope of a window, a worker or Node, which web-sys has no one type for.
//!
//! Its members are looked up when they are used, so fake timers work whenever they are installed.

use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;
use web_sys::{Document, Performance};

#[wasm_bindgen]
extern "C" {
    /// Anything with `requestAnimationFrame` and `cancelAnimationFrame`, such as an `XRSession`.
    #[derive(Clone)]
    pub type FrameSource;

    #[wasm_bindgen(method, catch, js_name = requestAnimationFrame)]
    pub(super) fn request(this: &FrameSource, callback: &Function) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, catch, js_name = cancelAnimationFrame)]
    pub(super) fn cancel(this: &FrameSource, handle: &JsValue) -> Result<(), JsValue>;

    #[wasm_bindgen(method, getter, js_name = requestAnimationFrame)]
    fn request_method(this: &FrameSource) -> Option<Function>;

    /// Only a window has it.
    #[wasm_bindgen(method, getter)]
    pub(super) fn closed(this: &FrameSource) -> Option<bool>;

    #[wasm_bindgen(extends = FrameSource)]
    type Scope;

    #[wasm_bindgen(thread_local_v2, js_name = globalThis)]
    static SCOPE: Scope;

    #[wasm_bindgen(method, getter)]
    fn document(this: &Scope) -> Option<Document>;

    #[wasm_bindgen(method, getter)]
    fn performance(this: &Scope) -> Performance;

    #[wasm_bindgen(method, getter, js_name = setTimeout)]
    fn set_timeout_method(this: &Scope) -> Function;

    type Thenable;

    #[wasm_bindgen(method)]
    fn then(this: &Thenable, callback: &Function);

    // The handle is a number in browsers and an object in Node.
    #[wasm_bindgen(js_name = setTimeout)]
    pub(super) fn set_timeout(callback: &Function, delay: i32) -> JsValue;

    #[wasm_bindgen(js_name = clearTimeout)]
    pub(super) fn clear_timeout(handle: &JsValue);
}

pub(super) fn frame_source() -> Option<FrameSource> {
    SCOPE.with(|scope| scope.request_method().map(|_| FrameSource::clone(scope)))
}

/// What gives the global scope its turns. Fake timers replace it, and are then a source of their own.
pub(super) fn frame_function() -> Function {
    SCOPE.with(|scope| scope.request_method().unwrap_or_else(|| scope.set_timeout_method()))
}

pub(super) fn scope() -> JsValue {
    SCOPE.with(|scope| JsValue::clone(scope))
}

/// Calls `callback` with `argument`, in a microtask that fake timers cannot stop.
pub(super) fn call_soon(callback: &Function, argument: f64) {
    Promise::resolve(&JsValue::from(argument)).unchecked_ref::<Thenable>().then(callback);
}

pub(super) fn document() -> Option<Document> {
    SCOPE.with(Scope::document)
}

pub(super) fn is_hidden() -> bool {
    document().is_some_and(|document| document.hidden())
}

/// The clock that queues run by. Looking it up costs a good part of reading it.
pub fn clock() -> Performance {
    SCOPE.with(Scope::performance)
}

/// A seed that differs from page to page.
pub fn random_seed() -> u64 {
    js_sys::Math::random().to_bits()
}
