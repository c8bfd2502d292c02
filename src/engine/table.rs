//! An array that grows a page at a time.
//!
//! Wasm memory cannot shrink, so its peak is what counts. A `Vec` that doubles holds its old and its
//! new buffer at once, and leaves holes that nothing larger fits. Pages never move, any table can
//! reuse them, and one that nothing has been written to is never allocated.

use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

/// Elements in a page. Indices that differ only below this are next to each other in memory.
const PAGE: usize = 4096;

#[derive(Clone)]
pub struct Table<T> {
    pages: Vec<Vec<T>>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { pages: Vec::new() }
    }
}

impl<T: Clone> Table<T> {
    #[inline(always)]
    pub fn get(&self, index: u32) -> Option<&T> {
        self.pages.get(index as usize / PAGE)?.get(index as usize % PAGE)
    }

    #[inline(always)]
    pub fn get_mut(&mut self, index: u32) -> Option<&mut T> {
        self.pages.get_mut(index as usize / PAGE)?.get_mut(index as usize % PAGE)
    }

    /// The element at `index`. If that is new, it and its new neighbours are `filler`.
    #[inline(always)]
    pub fn get_or_fill(&mut self, index: u32, filler: &T) -> &mut T {
        if self.get(index).is_none() {
            self.grow(index as usize, filler);
        }
        &mut self[index]
    }

    /// They hold every element that has been written, and some that are still the filler.
    pub fn pages_mut(&mut self) -> &mut [Vec<T>] {
        &mut self.pages
    }

    /// Every index that has been written is below this.
    pub fn bound(&self) -> u32 {
        self.pages.last().map_or(0, |last| (self.pages.len() - 1) * PAGE + last.len()) as u32
    }

    /// `count` elements from `first` on, which must all be on one page.
    #[inline(always)]
    pub fn run(&self, first: u32, count: u32) -> &[T] {
        &self.pages[first as usize / PAGE][first as usize % PAGE..][..count as usize]
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self, index: usize, filler: &T) {
        while self.pages.len() <= index / PAGE {
            self.pages.push(Vec::new());
        }
        // The first page doubles, so that a small table stays small.
        let length = (index + 1).next_power_of_two().min(PAGE);
        self.pages[index / PAGE].resize(length, filler.clone());
    }
}

impl<T> Index<u32> for Table<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: u32) -> &T {
        &self.pages[index as usize / PAGE][index as usize % PAGE]
    }
}

impl<T> IndexMut<u32> for Table<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut self.pages[index as usize / PAGE][index as usize % PAGE]
    }
}
