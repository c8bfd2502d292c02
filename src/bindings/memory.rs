//! Where the allocator gets its memory.

use core::alloc::Layout;
use core::arch::wasm32::{memory_grow, memory_size};

use talc::base::Talc;
use talc::base::binning::Binning;
use talc::cell::TalcSyncCell;
use talc::source::Source;
use talc::wasm::WasmBinning;

const PAGE: usize = 65_536;

#[global_allocator]
static ALLOCATOR: TalcSyncCell<GrowByAQuarter, WasmBinning> =
    TalcSyncCell::new_wasm(GrowByAQuarter);

/// V8 counts the whole memory as newly allocated each time that it grows, and collects garbage
/// accordingly. Growing by only what is needed would make a large backlog take quadratic time.
#[derive(Debug)]
struct GrowByAQuarter;

#[expect(unsafe_code, reason = "it hands out memory")]
// SAFETY: it allocates nothing itself.
unsafe impl Source for GrowByAQuarter {
    fn acquire<B: Binning>(talc: &mut Talc<Self, B>, layout: Layout) -> Result<(), ()> {
        // The spare page holds the allocator's own records.
        let pages = (layout.size().div_ceil(PAGE) + 1).max(memory_size::<0>() / 4);
        let first = memory_grow::<0>(pages);
        if first == usize::MAX {
            return Err(());
        }
        // SAFETY: these pages are new, so nothing else uses them.
        unsafe { talc.claim((first * PAGE) as *mut u8, pages * PAGE) }.map(drop).ok_or(())
    }
}
