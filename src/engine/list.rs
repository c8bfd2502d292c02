//! A doubly-linked list that runs through the tasks themselves.

use super::task::{TaskId, Tasks};

const END: TaskId = TaskId::MAX;

/// A task's neighbours. They mean something only while it is on a list, and it is on one at most.
#[derive(Clone, Copy, Debug)]
pub struct Links {
    prev: TaskId,
    next: TaskId,
}

impl Links {
    pub const NONE: Self = Self { prev: END, next: END };
}

/// Adds and removes anywhere in O(1), and leaves nothing behind.
#[derive(Clone)]
pub struct List {
    head: TaskId,
    tail: TaskId,
}

impl Default for List {
    fn default() -> Self {
        Self { head: END, tail: END }
    }
}

impl List {
    pub fn front(&self) -> Option<TaskId> {
        (self.head != END).then_some(self.head)
    }

    pub fn back(&self) -> Option<TaskId> {
        (self.tail != END).then_some(self.tail)
    }

    pub fn push_front(&mut self, tasks: &mut Tasks, id: TaskId) {
        self.insert(tasks, END, id, self.head);
    }

    pub fn push_back(&mut self, tasks: &mut Tasks, id: TaskId) {
        self.insert(tasks, self.tail, id, END);
    }

    /// Unlinks `id`, which must be on this list.
    pub fn remove(&mut self, tasks: &mut Tasks, id: TaskId) {
        let Links { prev, next } = tasks[id].links;
        *self.after(tasks, prev) = next;
        *self.before(tasks, next) = prev;
    }

    fn insert(&mut self, tasks: &mut Tasks, prev: TaskId, id: TaskId, next: TaskId) {
        tasks[id].links = Links { prev, next };
        *self.after(tasks, prev) = id;
        *self.before(tasks, next) = id;
    }

    fn after<'a>(&'a mut self, tasks: &'a mut Tasks, id: TaskId) -> &'a mut TaskId {
        match id {
            END => &mut self.head,
            _ => &mut tasks[id].links.next,
        }
    }

    fn before<'a>(&'a mut self, tasks: &'a mut Tasks, id: TaskId) -> &'a mut TaskId {
        match id {
            END => &mut self.tail,
            _ => &mut tasks[id].links.prev,
        }
    }
}
