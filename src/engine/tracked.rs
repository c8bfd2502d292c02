//! Knowing whether an answer still holds, without a list of all that could outdate it.

use core::ops::{Deref, DerefMut};

/// A value that counts as changed whenever it is borrowed mutably.
pub struct Tracked<T> {
    value: T,
    changed: bool,
}

impl<T> Tracked<T> {
    pub fn new(value: T) -> Self {
        Self { value, changed: true }
    }

    /// Whether it may have changed since [`mark_seen`](Self::mark_seen).
    #[inline(always)]
    pub fn has_changed(&self) -> bool {
        self.changed
    }

    /// The value, for a change that outdates no answer.
    pub fn unseen(&mut self) -> &mut T {
        &mut self.value
    }

    /// For a change elsewhere that outdates the same answers.
    pub fn mark_changed(&mut self) {
        self.changed = true;
    }

    #[inline(always)]
    pub fn mark_seen(&mut self) {
        self.changed = false;
    }
}

impl<T> Deref for Tracked<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Tracked<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        self.changed = true;
        &mut self.value
    }
}
