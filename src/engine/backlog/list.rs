//! A doubly-linked list that runs through the tasks themselves.

use core::mem;

use super::tasks::{END, Node, Tasks};
use crate::engine::TaskId;

/// Adds and removes anywhere in O(1), and leaves nothing behind.
#[derive(Clone)]
pub struct List {
    head: TaskId,
    tail: TaskId,
}

impl List {
    pub const EMPTY: Self = Self { head: END, tail: END };

    pub fn front(&self) -> Option<TaskId> {
        (self.head != END).then_some(self.head)
    }

    pub fn back(&self) -> Option<TaskId> {
        (self.tail != END).then_some(self.tail)
    }

    #[inline(always)]
    pub fn insert_before(&mut self, tasks: &mut Tasks, id: TaskId, next: TaskId) {
        let prev = mem::replace(self.before(tasks, next), id);
        *self.after(tasks, prev) = id;
        let node = &mut tasks[id];
        (node.prev, node.next) = (prev, next);
    }

    /// Unlinks `id`, which must be on this list, and returns what came after it.
    #[inline(always)]
    pub fn remove(&mut self, tasks: &mut Tasks, id: TaskId) -> TaskId {
        let Node { prev, next, .. } = tasks[id];
        *self.after(tasks, prev) = next;
        *self.before(tasks, next) = prev;
        next
    }

    #[inline(always)]
    fn after<'a>(&'a mut self, tasks: &'a mut Tasks, id: TaskId) -> &'a mut TaskId {
        match id {
            END => &mut self.head,
            _ => &mut tasks[id].next,
        }
    }

    #[inline(always)]
    fn before<'a>(&'a mut self, tasks: &'a mut Tasks, id: TaskId) -> &'a mut TaskId {
        match id {
            END => &mut self.tail,
            _ => &mut tasks[id].prev,
        }
    }
}
