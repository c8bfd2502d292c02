//! The tasks of one priority.

use super::list::List;
use super::tasks::{END, Tasks};
use crate::engine::TaskId;
use crate::engine::heap::{Heap, Positions};

/// A line in order of rank and then enrolment, and the tasks that are out of it.
///
/// Tasks without a rank nearly always join at one end, so they stay on a list and cost O(1). The
/// rest go in a heap, and the head of the line is the earlier of the two heads.
///
/// ```text
/// list:  aside ─ aside ─ aside ─ unranked ─ unranked ─ unranked
///                                ^ first_unranked
/// ```
///
/// Tasks that have started are aside on the list, to be found when the priority is terminated. So an
/// unranked task starts, and a generator comes back from its `yield`, by moving the boundary alone.
#[derive(Clone)]
pub struct Lane {
    list: List,
    /// From here on, tasks have rank 0 and ascending order.
    first_unranked: TaskId,
    pub ranked: Heap,
    /// Tasks that have not started, and are out of line.
    pub resting: List,
    /// How many tasks have not started, in line or not.
    pub waiting: u32,
    /// How many have started, and have neither finished nor been given up.
    pub running: u32,
}

impl Default for Lane {
    fn default() -> Self {
        Self {
            list: List::EMPTY,
            first_unranked: END,
            ranked: Heap::default(),
            resting: List::EMPTY,
            waiting: 0,
            running: 0,
        }
    }
}

impl Lane {
    #[inline(always)]
    pub fn has_line(&self) -> bool {
        self.first_unranked != END || !self.ranked.is_empty()
    }

    /// Whose turn it is, in a lane that has a line.
    #[inline(always)]
    pub fn head(&mut self, tasks: &Tasks, positions: &mut Positions) -> TaskId {
        if self.ranked.is_empty() {
            self.first_unranked
        } else {
            self.earlier_head(tasks, positions)
        }
    }

    /// Some task of this lane that is cheap to remove.
    pub fn any(&self) -> Option<TaskId> {
        self.resting.front().or(self.list.front()).or_else(|| self.ranked.any())
    }

    /// It is the first unranked if none is aside, and either may be `END`.
    pub fn first_aside(&self) -> TaskId {
        self.list.front().unwrap_or(END)
    }

    pub fn first_unranked(&self) -> TaskId {
        self.first_unranked
    }

    pub fn join(&mut self, tasks: &mut Tasks, positions: &mut Positions, id: TaskId) {
        if tasks.constraints(id).rank == 0.0 {
            if self.leads_unranked(tasks, id) {
                self.put_aside(tasks, id);
                self.first_unranked = id;
                return;
            }
            if self.list.back().is_some_and(|last| tasks[last].order() < tasks[id].order()) {
                return self.join_last(tasks, id);
            }
        }
        self.ranked.push(positions, tasks.entry(id));
    }

    /// Adds a task of rank 0 that was enrolled after all the others.
    #[inline(always)]
    pub fn join_last(&mut self, tasks: &mut Tasks, id: TaskId) {
        self.list.insert_before(tasks, id, END);
        if self.first_unranked == END {
            self.first_unranked = id;
        }
    }

    pub fn put_aside(&mut self, tasks: &mut Tasks, id: TaskId) {
        self.list.insert_before(tasks, id, self.first_unranked);
    }

    /// Moves the head of the line aside.
    #[inline(always)]
    pub fn advance(&mut self, tasks: &mut Tasks, positions: &mut Positions, head: TaskId) {
        if head == self.first_unranked {
            self.first_unranked = tasks[head].next;
        } else {
            self.ranked.remove(positions, 0);
            self.put_aside(tasks, head);
        }
    }

    /// Moves a task from aside into line.
    #[inline(always)]
    pub fn retreat(&mut self, tasks: &mut Tasks, positions: &mut Positions, id: TaskId) {
        let at_boundary = tasks[id].next == self.first_unranked;
        if at_boundary && tasks.constraints(id).rank == 0.0 && self.leads_unranked(tasks, id) {
            self.first_unranked = id;
        } else {
            self.unlist(tasks, id);
            self.join(tasks, positions, id);
        }
    }

    /// Removes a task that is aside, or in line and not in the heap.
    #[inline(always)]
    pub fn unlist(&mut self, tasks: &mut Tasks, id: TaskId) {
        let next = self.list.remove(tasks, id);
        if id == self.first_unranked {
            self.first_unranked = next;
        }
    }

    #[inline(always)]
    fn leads_unranked(&self, tasks: &Tasks, id: TaskId) -> bool {
        self.first_unranked == END || tasks[id].order() < tasks[self.first_unranked].order()
    }

    fn earlier_head(&mut self, tasks: &Tasks, positions: &mut Positions) -> TaskId {
        let unranked = self.first_unranked;
        match self.ranked.peek(positions) {
            Some(ranked) if unranked == END || ranked.precedes(&tasks.entry(unranked)) => ranked.id,
            _ => unranked,
        }
    }
}
