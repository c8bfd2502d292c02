//! The window of a `map`.

use wasm_bindgen::prelude::*;

use super::engine::Engine;
use super::flag;
use framelane::engine::Window;

const HAS_ROOM: u32 = 1;
const HAS_EXIT: u32 = 2;
const VACANT: u32 = 4;
const WINDOW_FLAG_BITS: u32 = 3;

/// A [`Window`] whose every move returns its flags, below the seat if it concerns one.
#[wasm_bindgen]
pub struct MapWindow(Window);

#[wasm_bindgen]
impl MapWindow {
    #[wasm_bindgen(constructor)]
    pub fn new(engine: &Engine, ordered: bool, buffer: Option<f64>, eager: bool) -> Self {
        let buffer = buffer.map(|buffer| buffer as u32);
        Self(Window::new(ordered, buffer, engine.0.queue().concurrency(), eager))
    }

    pub fn seat(&mut self) -> u32 {
        let seat = self.0.seat();
        self.report(seat)
    }

    pub fn start(&mut self) -> u32 {
        self.0.start();
        self.report(0)
    }

    pub fn settle(&mut self, seat: u32) -> u32 {
        self.0.settle(seat);
        self.report(0)
    }

    pub fn pass(&mut self, seat: u32) -> u32 {
        self.0.pass(seat);
        self.report(0)
    }

    /// Only after `HAS_EXIT`.
    pub fn take(&mut self) -> u32 {
        let seat = self.0.take().unwrap_or(0);
        self.report(seat)
    }
}

impl MapWindow {
    #[inline(always)]
    fn report(&self, seat: u32) -> u32 {
        let Self(window) = self;
        seat << WINDOW_FLAG_BITS
            | flag(window.has_room(), HAS_ROOM)
            | flag(window.next_exit().is_some(), HAS_EXIT)
            | flag(window.is_empty(), VACANT)
    }
}
