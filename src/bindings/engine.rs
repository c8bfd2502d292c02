//! One queue, and the number by which JavaScript knows it.

use alloc::boxed::Box;
use core::cell::{RefCell, RefMut};

use slab::Slab;
use wasm_bindgen::prelude::*;

use framelane::engine::{LaneId, Millis, Queue, TaskOptions, Window};
use framelane::web::{self, Driver};

pub struct Engine {
    pub driver: Driver,
    /// The options of the task that is about to be enrolled.
    pub draft: RefCell<TaskOptions>,
    /// Those of its maps, which thus end with it at the latest.
    pub windows: RefCell<Slab<Window>>,
}

/// An exported class would count references and borrows at every call, which takes longer than
/// most of the calls do. Even checking a `NonNull` keeps JavaScript engines from inlining the glue.
pub type Handle = *mut Engine;

/// With a `grace` it has slots, and without one a frame budget.
#[wasm_bindgen]
pub fn create(lanes: LaneId, grace: Option<Millis>) -> Handle {
    let seed = web::random_seed();
    let driver = Driver::new(match grace {
        Some(grace) => Queue::pooled(lanes, seed, grace),
        None => Queue::framed(lanes, seed),
    });
    let engine = Engine { driver, draft: RefCell::default(), windows: RefCell::default() };
    Box::into_raw(Box::new(engine))
}

/// To be called once nothing that knows the handle can be reached.
#[wasm_bindgen]
#[expect(unsafe_code, reason = "the handle is a pointer")]
pub fn destroy(handle: Handle) {
    // SAFETY: it came from `create`, and is not used again.
    drop(unsafe { Box::from_raw(handle) });
}

#[inline(always)]
#[expect(unsafe_code, reason = "the handle is a pointer")]
pub fn engine<'call>(handle: Handle) -> &'call Engine {
    // SAFETY: it came from `create`, has not been destroyed, and is never borrowed mutably.
    unsafe { &*handle }
}

#[inline(always)]
pub fn queue<'call>(handle: Handle) -> RefMut<'call, Queue> {
    engine(handle).driver.queue()
}
