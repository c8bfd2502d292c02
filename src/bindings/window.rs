//! The window of a `map`. Every move returns its flags, below the item's key if it concerns one.

use wasm_bindgen::prelude::*;

use super::engine::{Handle, engine, queue};
use super::flag;
use framelane::engine::Window;

const HAS_ROOM: u32 = 1;
const HAS_OUTPUT: u32 = 2;
const HAS_NO_ITEMS: u32 = 4;
const WINDOW_FLAG_BITS: u32 = 3;

/// Returns the number of the window.
#[wasm_bindgen]
pub fn open_window(handle: Handle, ordered: bool, buffer: Option<f64>, eager: bool) -> usize {
    let buffer = buffer.map(|buffer| buffer as u32);
    let mut window = Window::new(ordered, buffer, queue(handle).concurrency(), eager);
    window.limit_lookahead(queue(handle).max_waiting());
    queue(handle).set_expects_more(true);
    engine(handle).windows.borrow_mut().insert(window)
}

#[wasm_bindgen]
pub fn close_window(handle: Handle, window: usize) {
    let mut windows = engine(handle).windows.borrow_mut();
    windows.try_remove(window);
    queue(handle).set_expects_more(!windows.is_empty());
}

#[wasm_bindgen]
pub fn insert_item(handle: Handle, window: usize) -> u32 {
    apply(handle, window, Window::insert)
}

#[wasm_bindgen]
pub fn start_item(handle: Handle, window: usize) -> u32 {
    apply(handle, window, |window| {
        window.start();
        0
    })
}

/// If it has been `handed_on` already, it leaves the window.
#[wasm_bindgen]
pub fn settle_item(handle: Handle, window: usize, key: u32, handed_on: bool) -> u32 {
    apply(handle, window, |window| {
        if handed_on {
            window.remove(key)
        } else {
            window.settle(key)
        }
        0
    })
}

/// Only after `HAS_OUTPUT`.
#[wasm_bindgen]
pub fn take_item(handle: Handle, window: usize) -> u32 {
    apply(handle, window, |window| window.take().unwrap_or(0))
}

#[inline(always)]
fn apply(handle: Handle, window: usize, change: impl FnOnce(&mut Window) -> u32) -> u32 {
    let window = &mut engine(handle).windows.borrow_mut()[window];
    change(window) << WINDOW_FLAG_BITS
        | flag(window.has_room(), HAS_ROOM)
        | flag(window.peek().is_some(), HAS_OUTPUT)
        | flag(window.is_empty(), HAS_NO_ITEMS)
}
