//! The workers of an engine.

use alloc::boxed::Box;

use wasm_bindgen::prelude::*;

use super::engine::{Handle, queue};
use framelane::engine::gate::workers::Workers;
use framelane::engine::{Millis, TaskId};

/// To be called before any task is enrolled.
#[wasm_bindgen]
pub fn use_workers(handle: Handle, size: Option<u32>, cores: u32, start_timeout: Millis) {
    queue(handle).run_on(None);
    queue(handle).install(Box::new(Workers::new(size, cores, start_timeout)));
}

#[wasm_bindgen]
pub fn worker_ready(handle: Handle, worker: u8) {
    queue(handle).worker_ready(worker);
}

#[wasm_bindgen]
pub fn worker_lost(handle: Handle, worker: u8, now: Millis) {
    queue(handle).worker_lost(worker, now);
}

#[wasm_bindgen]
pub fn worker_of(handle: Handle, id: TaskId) -> u8 {
    queue(handle).worker_of(id)
}

#[wasm_bindgen]
pub fn worker_heard(handle: Handle, worker: u8) {
    queue(handle).worker_heard(worker);
}

#[wasm_bindgen]
pub fn batch_ended(handle: Handle, worker: u8, calls: u32, elapsed: Millis) {
    queue(handle).batch_ended(worker, calls, elapsed);
}
