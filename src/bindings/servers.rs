//! The partitions of an engine, and the servers behind them.

use wasm_bindgen::prelude::*;

use super::engine::{Handle, queue};
use framelane::engine::gate::Outcome;
use framelane::engine::gate::back_offs::Overload;
use framelane::engine::{GroupId, Millis, TaskId};

#[wasm_bindgen]
pub fn set_partition_concurrency(handle: Handle, limit: f64) {
    queue(handle).set_partition_concurrency(limit as u32);
}

#[wasm_bindgen]
pub fn set_learning(handle: Handle, is_learning: bool) {
    queue(handle).set_learning(is_learning);
}

#[wasm_bindgen]
pub fn hold(handle: Handle, partition: Option<GroupId>, duration: Millis, now: Millis) {
    queue(handle).hold(partition, duration, now);
}

#[wasm_bindgen]
pub fn note_refusal(
    handle: Handle,
    partition: GroupId,
    overload: u8,
    asked: Option<Millis>,
    now: Millis,
) -> bool {
    let overload = [Overload::Client, Overload::Server, Overload::Request][usize::from(overload)];
    queue(handle).note_refusal(partition, overload, asked, now)
}

#[wasm_bindgen]
pub fn note_throttled(handle: Handle, id: TaskId) {
    queue(handle).note_throttled(id);
}

#[wasm_bindgen]
pub fn observe(handle: Handle, id: TaskId, has_failed: bool, now: Millis) {
    queue(handle).observe(id, if has_failed { Outcome::Failed } else { Outcome::Served }, now);
}

#[wasm_bindgen]
pub fn forget_partition(handle: Handle, partition: GroupId, now: Millis) -> bool {
    queue(handle).forget_partition(partition, now)
}

#[wasm_bindgen]
pub fn tasks_in(handle: Handle, partition: GroupId) -> u32 {
    queue(handle).tasks_in(partition)
}

#[wasm_bindgen]
pub fn limit_of(handle: Handle, partition: GroupId) -> f64 {
    match queue(handle).limit_of(partition) {
        u32::MAX => f64::INFINITY,
        limit => limit.into(),
    }
}

#[wasm_bindgen]
pub fn held_for(handle: Handle, partition: GroupId, now: Millis) -> Millis {
    queue(handle).held_for(partition, now)
}
