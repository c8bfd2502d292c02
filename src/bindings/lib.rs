//! The exports that the npm package is built on. Only numbers cross on the paths that matter.
//!
//! A function without a comment is the queue's or the driver's method of that name.

#![no_std]

extern crate alloc;

mod driving;
mod engine;
mod group;
mod inspect;
mod limits;
mod memory;
mod options;
mod servers;
mod tasks;
mod window;
mod workers;

/// A handler that ignores its message lets the linker drop every message, and `core::fmt` too.
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}

/// Stands for no task or step.
const NONE: i32 = -1;

/// Several answers share one crossing as bits.
#[inline(always)]
fn flag(is_set: bool, bit: u32) -> u32 {
    if is_set { bit } else { 0 }
}
