//! One queue, and the number by which JavaScript knows it.

use alloc::boxed::Box;
use core::cell::{Cell, RefCell, RefMut};

use slab::Slab;
use wasm_bindgen::prelude::*;

use framelane::engine::{Callers, Failures, LaneId, Millis, Queue, TaskOptions, Thread, Window};
use framelane::web::{self, Driver};

pub static THREAD: Thread = Thread::new();

pub struct Engine {
    pub driver: Driver,
    /// How much of the time that the page has been frozen the queue has allowed for.
    frozen_for: Cell<Millis>,
    /// The options of the task that is about to be enrolled.
    pub draft: RefCell<TaskOptions>,
    /// Those of its maps, which thus end with it at the latest.
    pub windows: RefCell<Slab<Window>>,
    /// Those of a group.
    pub callers: RefCell<Callers>,
    pub failures: RefCell<Option<Failures>>,
}

/// An exported class would count references and borrows at every call, which takes longer than
/// most of the calls do. Even checking a `NonNull` keeps JavaScript engines from inlining the glue.
pub type Handle = *mut Engine;

/// With a `grace` it has slots, and without one a frame budget.
#[wasm_bindgen]
pub fn create(lanes: LaneId, grace: Option<Millis>) -> Handle {
    let seed = web::random_seed();
    let mut queue = match grace {
        Some(grace) => Queue::pooled(lanes, seed, grace),
        None => Queue::framed(lanes, seed),
    };
    queue.run_on(Some(&THREAD));
    let frozen_for = Cell::new(THREAD.frozen_for());
    let engine = Engine {
        driver: Driver::new(queue),
        frozen_for,
        draft: RefCell::default(),
        windows: RefCell::default(),
        callers: RefCell::default(),
        failures: RefCell::default(),
    };
    Box::into_raw(Box::new(engine))
}

/// To be called once nothing that knows the handle can be reached.
#[wasm_bindgen]
#[expect(unsafe_code, reason = "the handle is a pointer")]
pub fn destroy(handle: Handle) {
    // SAFETY: it came from `create`, and is not used again.
    drop(unsafe { Box::from_raw(handle) });
}

/// For every engine at once. Each catches up before it next looks at a deadline.
#[wasm_bindgen]
pub fn set_frozen(is_frozen: bool, now: Millis) {
    THREAD.set_frozen(is_frozen, now);
}

/// The queue, for a call that reads or sets a deadline.
#[inline(always)]
pub fn timed_queue<'call>(handle: Handle) -> RefMut<'call, Queue> {
    let (mut queue, total) = (queue(handle), THREAD.frozen_for());
    let missed = total - engine(handle).frozen_for.replace(total);
    if missed > 0.0 {
        queue.postpone(missed);
    }
    queue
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
