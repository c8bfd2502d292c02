//! The window of a `map`.

use wasm_bindgen::prelude::*;

use super::NONE;
use super::engine::Engine;
use framelane::engine::Window;

/// See [`Window`].
#[wasm_bindgen]
pub struct MapWindow(Window);

#[wasm_bindgen]
impl MapWindow {
    #[wasm_bindgen(constructor)]
    pub fn new(engine: &Engine, ordered: bool, buffer: Option<f64>, eager: bool) -> Self {
        let buffer = buffer.map(|buffer| buffer as u32);
        Self(Window::new(ordered, buffer, engine.0.queue().concurrency(), eager))
    }

    pub fn has_room(&self) -> bool {
        self.0.has_room()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn seat(&mut self) -> u32 {
        self.0.seat()
    }

    pub fn start(&mut self) {
        self.0.start();
    }

    pub fn settle(&mut self, seat: u32) {
        self.0.settle(seat);
    }

    /// The seat to hand on, or `NONE`.
    pub fn take(&mut self) -> i32 {
        self.0.take().map_or(NONE, u32::cast_signed)
    }
}
