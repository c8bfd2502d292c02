//! The tasks of one priority.

use super::heap::{Entry, Heap, Positions};
use super::list::{END, List};
use super::task::{TaskId, Tasks};

/// A line in order of rank and then enrolment, and the tasks that are out of it.
///
/// Tasks without a rank nearly always join at one end, so they stay on a list and cost O(1). The
/// rest go in a heap, and the head of the line is the earlier of the two heads.
///
/// ```text
/// list:  aside ─ aside ─ aside ─ plain ─ plain ─ plain
///                                ^ first_plain
/// ```
///
/// Tasks that are out of line share the list, to be found when the priority is terminated. So a
/// plain task starts, and a generator comes back from its `yield`, by moving the boundary alone.
#[derive(Clone)]
pub struct Lane {
    list: List,
    /// From here on, tasks have rank 0 and ascending order.
    first_plain: TaskId,
    pub ranked: Heap,
    /// How many tasks have not started, in line or not.
    pub waiting: u32,
    /// How many have started, and have neither finished nor been given up.
    pub running: u32,
}

impl Default for Lane {
    fn default() -> Self {
        Self {
            list: List::EMPTY,
            first_plain: END,
            ranked: Heap::default(),
            waiting: 0,
            running: 0,
        }
    }
}

impl Lane {
    #[inline(always)]
    pub fn has_line(&self) -> bool {
        self.first_plain != END || !self.ranked.is_empty()
    }

    /// Whose turn it is, in a lane that has a line.
    #[inline(always)]
    pub fn head(&mut self, tasks: &Tasks, positions: &mut Positions) -> TaskId {
        if self.ranked.is_empty() { self.first_plain } else { self.earlier_head(tasks, positions) }
    }

    /// Some task of this lane that is cheap to remove.
    pub fn any(&self) -> Option<TaskId> {
        self.list.front().or_else(|| self.ranked.any())
    }

    pub fn join(&mut self, tasks: &mut Tasks, positions: &mut Positions, id: TaskId) {
        if tasks.terms(id).rank == 0.0 {
            if self.leads_plain(tasks, id) {
                self.put_aside(tasks, id);
                self.first_plain = id;
                return;
            }
            if self.list.back().is_some_and(|last| tasks[last].order() < tasks[id].order()) {
                return self.join_last(tasks, id);
            }
        }
        self.ranked.push(positions, Entry::ranked(tasks, id));
    }

    /// Adds a task of rank 0 that was enrolled after all the others.
    #[inline(always)]
    pub fn join_last(&mut self, tasks: &mut Tasks, id: TaskId) {
        self.list.insert_before(tasks, id, END);
        if self.first_plain == END {
            self.first_plain = id;
        }
    }

    pub fn put_aside(&mut self, tasks: &mut Tasks, id: TaskId) {
        self.list.insert_before(tasks, id, self.first_plain);
    }

    /// Moves the head of the line aside.
    #[inline(always)]
    pub fn advance(&mut self, tasks: &mut Tasks, positions: &mut Positions, head: TaskId) {
        if head == self.first_plain {
            self.first_plain = tasks[head].links.next;
        } else {
            self.ranked.remove(positions, 0);
            self.put_aside(tasks, head);
        }
    }

    /// Moves a task from aside into line.
    #[inline(always)]
    pub fn retreat(&mut self, tasks: &mut Tasks, positions: &mut Positions, id: TaskId) {
        let at_boundary = tasks[id].links.next == self.first_plain;
        if at_boundary && tasks.terms(id).rank == 0.0 && self.leads_plain(tasks, id) {
            self.first_plain = id;
        } else {
            self.unlist(tasks, id);
            self.join(tasks, positions, id);
        }
    }

    /// Removes a task that is aside, or in line and not in the heap.
    #[inline(always)]
    pub fn unlist(&mut self, tasks: &mut Tasks, id: TaskId) {
        let next = self.list.remove(tasks, id);
        if id == self.first_plain {
            self.first_plain = next;
        }
    }

    #[inline(always)]
    fn leads_plain(&self, tasks: &Tasks, id: TaskId) -> bool {
        self.first_plain == END || tasks[id].order() < tasks[self.first_plain].order()
    }

    fn earlier_head(&mut self, tasks: &Tasks, positions: &mut Positions) -> TaskId {
        let plain = self.first_plain;
        match self.ranked.peek(positions) {
            Some(ranked) if plain == END || ranked.precedes(&Entry::ranked(tasks, plain)) => {
                ranked.id
            }
            _ => plain,
        }
    }
}
