//! Where frames come from.

use js_sys::Object;
use wasm_bindgen::prelude::*;

use super::global::{self, FrameSource};
use crate::engine::page::Surroundings;

/// Where a queue with a budget gets its turns.
pub enum Frames {
    /// From the global scope, and from timers where no frames come.
    Global,
    /// From the application's own source.
    Own(FrameSource),
    /// From calls to [`Driver::tick`](super::Driver::tick).
    Manual,
}

/// What `Frames` comes to at present.
pub struct Source {
    pub frames: Option<FrameSource>,
    /// What queues with the same frames have in common.
    pub identity: Object,
    pub around: Surroundings,
    pub is_global: bool,
    pub is_manual: bool,
}

impl Source {
    pub fn resolve(frames: Frames) -> Self {
        let is_manual = matches!(frames, Frames::Manual);
        let (frames, identity, is_global, own_frames) = match frames {
            // Another window may be hidden or closed without a word, so its frames are not relied on.
            Frames::Own(source) if source.closed() != Some(true) => {
                let is_window = source.closed().is_some();
                (Some(source.clone()), source.unchecked_into(), false, !is_window)
            }
            _ => (global::frame_source(), global::frame_function().into(), true, false),
        };
        let around =
            Surroundings { hidden: global::is_hidden(), has_frames: frames.is_some(), own_frames };
        Self { frames, identity, around, is_global, is_manual }
    }
}
