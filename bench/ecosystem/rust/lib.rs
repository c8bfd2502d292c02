//! Tasks that do nothing but count, on the Rust API and on `spawn_local`.
//! Each export starts `size` units of work, and calls `done` when it has counted them all.

use std::cell::Cell;
use std::rc::Rc;

use framelane::{Priority, Scheduler, yield_now};
use js_sys::Function;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;

thread_local! {
    static SCHEDULER: Scheduler = Scheduler::new();
}

struct Countdown {
    left: Cell<u32>,
    done: Function,
}

impl Countdown {
    fn new(size: u32, done: Function) -> Rc<Self> {
        Rc::new(Self { left: Cell::new(size), done })
    }

    fn count(&self) {
        self.left.set(self.left.get() - 1);
        if self.left.get() == 0 {
            self.done.call0(&JsValue::UNDEFINED).unwrap_throw();
        }
    }
}

fn shares(size: u32, done: Function) -> impl Iterator<Item = Rc<Countdown>> {
    std::iter::repeat_n(Countdown::new(size, done), size as usize)
}

async fn count_in_steps(size: u32, done: Function) {
    let countdown = Countdown::new(size, done);
    for _ in 0..size {
        yield_now().await;
        countdown.count();
    }
}

#[wasm_bindgen]
pub fn enroll_closures(size: u32, done: Function) {
    let scheduler = SCHEDULER.with(Scheduler::clone);
    for countdown in shares(size, done) {
        scheduler.enroll(Priority::Normal, move || countdown.count());
    }
}

#[wasm_bindgen]
pub fn enroll_futures(size: u32, done: Function) {
    let scheduler = SCHEDULER.with(Scheduler::clone);
    for countdown in shares(size, done) {
        scheduler.enroll_future(Priority::Normal, async move { countdown.count() });
    }
}

#[wasm_bindgen]
pub fn spawn_futures(size: u32, done: Function) {
    for countdown in shares(size, done) {
        spawn_local(async move { countdown.count() });
    }
}

#[wasm_bindgen]
pub fn enroll_steps(size: u32, done: Function) {
    SCHEDULER.with(Scheduler::clone).enroll_future(Priority::Normal, count_in_steps(size, done));
}

#[wasm_bindgen]
pub fn spawn_steps(size: u32, done: Function) {
    spawn_local(count_in_steps(size, done));
}

/// Keeps the scheduler busy with idle work, for as long as `step` returns true.
#[wasm_bindgen]
pub fn keep_busy(step: Function) {
    SCHEDULER.with(Scheduler::clone).enroll_future(Priority::Idle, async move {
        while step.call0(&JsValue::UNDEFINED).unwrap_throw().is_truthy() {
            yield_now().await;
        }
    });
}
