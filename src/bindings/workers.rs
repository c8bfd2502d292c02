//! The workers of an engine.

use alloc::boxed::Box;

use wasm_bindgen::prelude::*;

use super::NONE;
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
pub fn worker_of(handle: Handle, id: TaskId) -> u8 {
    queue(handle).workers().map_or(0, |workers| workers.worker_of(id))
}

/// The id of a task, or `NONE`.
#[wasm_bindgen]
pub fn call_follows(handle: Handle) -> i32 {
    queue(handle).workers().and_then(Workers::follows).map_or(NONE, TaskId::cast_signed)
}

#[wasm_bindgen]
pub fn is_watched(handle: Handle, worker: u8) -> bool {
    queue(handle).workers().is_some_and(|workers| workers.is_watched(worker))
}

#[wasm_bindgen]
pub fn worker_ready(handle: Handle, worker: u8) {
    queue(handle).tell_of_worker(worker, |workers| workers.ready(worker));
}

#[wasm_bindgen]
pub fn set_up_worker(handle: Handle, worker: u8, now: Millis) {
    queue(handle).tell_of_worker(worker, |workers| workers.set_up(worker, now));
}

#[wasm_bindgen]
pub fn worker_heard(handle: Handle, worker: u8) {
    queue(handle).tell_of_worker(worker, |workers| workers.hear(worker));
}

#[wasm_bindgen]
pub fn worker_reported(
    handle: Handle,
    worker: u8,
    calls: u32,
    elapsed: Millis,
    written: Millis,
    now: Millis,
) -> Millis {
    queue(handle)
        .tell_of_worker(worker, |workers| workers.report(worker, calls, elapsed, written, now))
}

#[wasm_bindgen]
pub fn take_back(handle: Handle, worker: u8, knows: bool) {
    queue(handle).tell_of_worker(worker, |workers| workers.take_back(worker, knows));
}

#[wasm_bindgen]
pub fn worker_lost(handle: Handle, worker: u8, has_failed: bool, now: Millis) {
    queue(handle).tell_of_worker(worker, |workers| workers.lose(worker, has_failed, now));
}

#[wasm_bindgen]
pub fn forget_failed_starts(handle: Handle) {
    queue(handle).tell_of_worker(0, Workers::forget_failures);
}
