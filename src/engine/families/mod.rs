//! Tasks that wait for their children, in the queue whose slots they hold.
//!
//! A task that is under way and has unfinished children is _blocked_. While none of those is under
//! way, it offers what it holds to the first that waits. So a slot goes down a tree one branch at a
//! time, and the tasks that are not blocked stay within every limit.

mod lenders;
mod links;

use super::TaskId;
use super::backlog::{Backlog, State};
use super::gate::Blocked;
use super::heap::{Entry, Heap, Positions};
use super::table::Table;
pub use lenders::Lenders;
use links::{End, LinkId, Links};

#[derive(Clone, Default)]
struct Parent {
    /// The links to those of its children that need only a slot.
    waiting: Heap,
    started_children: u32,
    /// While it is blocked, the weight that it was counted with.
    counted_weight: Option<f64>,
}

#[derive(Default)]
pub struct Families {
    pub blocked: Blocked,
    pub lenders: Lenders,
    links: Links,
    parents: Table<Parent>,
    /// By link: where it is among its parent's `waiting`, and whether it counts as started.
    positions: Positions,
    started: Table<bool>,
}

impl Families {
    pub fn link(&mut self, parent: TaskId, child: TaskId, backlog: &Backlog) {
        self.parents.get_or_fill(parent, &Parent::default());
        let link = self.links.insert(parent, child);
        self.recount(link, backlog.state(child), backlog);
        self.review(parent, backlog);
    }

    pub fn unlink(&mut self, parent: TaskId, child: TaskId, backlog: &Backlog) {
        if let Some(link) = self.links.find(parent, child) {
            self.cut(link, backlog);
        }
    }

    /// The task no longer waits, nor is waited for. Its parents pass to its `heir`, if it has one.
    #[inline(never)]
    pub fn forget(&mut self, id: TaskId, heir: Option<TaskId>, backlog: &Backlog) {
        while let Some(&link) = self.links.of(id, End::Parent).last() {
            self.cut(link, backlog);
        }
        while let Some(&link) = self.links.of(id, End::Child).last() {
            if let Some(heir) = heir {
                self.link(self.links.task(link, End::Parent), heir, backlog);
            }
            self.cut(link, backlog);
        }
    }

    /// Follows every change to a task's state, place or weight, but for being parked and unparked.
    #[inline(never)]
    pub fn follow(&mut self, id: TaskId, backlog: &Backlog) {
        for index in 0..self.links.of(id, End::Child).len() {
            let link = self.links.of(id, End::Child)[index];
            self.recount(link, backlog.state(id), backlog);
            self.review(self.links.task(link, End::Parent), backlog);
        }
        if !self.links.of(id, End::Parent).is_empty() {
            self.review(id, backlog);
        }
    }

    /// The parent that is first to offer a loan, and the child that it is for.
    pub fn first_loan(&mut self) -> Option<(TaskId, TaskId)> {
        let parent = self.lenders.first()?;
        Some((parent, self.first_child(parent)?))
    }

    fn first_child(&mut self, parent: TaskId) -> Option<TaskId> {
        let link = self.parents[parent].waiting.peek(&mut self.positions)?.id;
        Some(self.links.task(link, End::Child))
    }

    fn cut(&mut self, link: LinkId, backlog: &Backlog) {
        let parent = self.links.task(link, End::Parent);
        self.recount(link, State::Vacant, backlog);
        self.links.remove(link);
        self.review(parent, backlog);
    }

    /// Has the parent count the child as being in that state.
    fn recount(&mut self, link: LinkId, state: State, backlog: &Backlog) {
        let parent = &mut self.parents[self.links.task(link, End::Parent)];
        let is_started = self.started.get_or_fill(link, &false);
        parent.started_children -= u32::from(*is_started);
        *is_started = state.has_started();
        parent.started_children += u32::from(*is_started);
        if let Some(position) = self.positions.get(link) {
            parent.waiting.remove(&mut self.positions, position);
        }
        if matches!(state, State::Waiting | State::Parked) {
            let child = backlog.entry(self.links.task(link, End::Child));
            parent.waiting.push(&mut self.positions, Entry { id: link, ..child });
        }
    }

    /// Works out afresh whether the task is blocked, and whether it lends.
    fn review(&mut self, id: TaskId, backlog: &Backlog) {
        let is_blocked =
            backlog.state(id).has_started() && !self.links.of(id, End::Parent).is_empty();
        let (parent, constraints) = (&mut self.parents[id], backlog.constraints(id));
        if let Some(weight) = parent.counted_weight.take() {
            self.blocked.remove(constraints.group, weight);
        }
        self.lenders.remove(id);
        if !is_blocked {
            return;
        }
        parent.counted_weight = Some(constraints.weight);
        self.blocked.add(constraints.group, constraints.weight);
        if let Some(group) = constraints.group {
            self.lenders.unpark(group);
        }
        if parent.started_children == 0
            && let Some(child) = self.first_child(id)
        {
            let entry = Entry { id, ..backlog.entry(child) };
            let group = backlog.constraints(child).group;
            self.lenders.insert(entry, group, group == constraints.group);
        }
    }
}
