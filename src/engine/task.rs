//! What the engine knows about a task, and where it keeps that.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

use slab::Slab;

use super::list::Links;
use super::{MAX_TASKS, Millis, NEVER, Retry, grow_to};

/// Names a task until it is finished. The number is then given to another task.
pub type TaskId = u32;

/// A priority: 0 is the highest.
pub type LaneId = u8;

/// Where a task is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// In line for a turn.
    Waiting,
    /// Out of line until its partition or its worker has room.
    Parked,
    /// Out of line until its owner lets it go.
    Held,
    /// Out of line until a delay or a back-off ends.
    Sleeping,
    /// Started, and not finished.
    Running,
    /// Started, and in line for its next step.
    Yielded,
    /// Given up, but its work goes on and still takes a slot.
    Lingering,
}

impl State {
    /// Whether the task has passed the gates, and holds what they gave it.
    pub fn has_started(self) -> bool {
        matches!(self, Self::Running | Self::Yielded | Self::Lingering)
    }
}

/// The 16 bytes that every task needs.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub links: Links,
    // 48 bits of order outlast five months at ten million tasks a second, and an empty queue
    // starts again from zero.
    order_low: u32,
    order_high: u16,
    pub lane: LaneId,
    pub state: State,
}

impl Node {
    pub fn new(lane: LaneId, order: u64) -> Self {
        Self {
            links: Links::NONE,
            order_low: order as u32,
            order_high: (order >> 32) as u16,
            lane,
            state: State::Waiting,
        }
    }

    /// Breaks ties of rank: lower goes first.
    pub fn order(&self) -> u64 {
        u64::from(self.order_high) << 32 | u64::from(self.order_low)
    }
}

/// What only some tasks need.
#[derive(Clone, Debug)]
pub struct Terms {
    /// Order within a lane: lower goes first.
    pub rank: f64,
    /// How long one attempt may run.
    pub timeout: Millis,
    /// What a start takes from each weighted rate.
    pub weight: f64,
    /// The task's partition or, in a queue with workers, its affinity.
    pub group: Option<u32>,
    /// Tasks of one handler are expected to cost about the same in a worker.
    pub handler: u8,
    /// Whether the task must have a message to itself.
    pub alone: bool,
    /// Whether the task's owner keeps it from starting.
    pub held: bool,
    /// The worker that the task was sent to.
    pub worker: u8,
    /// The attempts that are left.
    pub retry: Option<Box<Retry>>,
}

impl Terms {
    /// The terms of a task without options.
    pub const PLAIN: Self = Self {
        rank: 0.0,
        timeout: NEVER,
        weight: 1.0,
        group: None,
        handler: 0,
        alone: false,
        held: false,
        worker: 0,
        retry: None,
    };
}

/// Every task of one queue.
#[derive(Default)]
pub struct Tasks {
    nodes: Slab<Node>,
    /// By id. Entries that are missing or belong to no task are plain.
    terms: Vec<Terms>,
}

impl Tasks {
    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.nodes.len() >= MAX_TASKS as usize
    }

    #[inline(always)]
    pub fn insert(&mut self, node: Node) -> TaskId {
        self.nodes.insert(node) as TaskId
    }

    /// Its terms must be plain again by now.
    #[inline(always)]
    pub fn remove(&mut self, id: TaskId) {
        self.nodes.try_remove(id as usize);
        if self.nodes.is_empty() {
            // Random cancels shuffle the free list. Starting over hands ids out in memory order.
            self.nodes.clear();
        }
    }

    #[inline(always)]
    pub fn may_have_terms(&self, id: TaskId) -> bool {
        (id as usize) < self.terms.len()
    }

    #[inline(always)]
    pub fn terms(&self, id: TaskId) -> &Terms {
        static PLAIN: Terms = Terms::PLAIN;
        self.terms.get(id as usize).unwrap_or(&PLAIN)
    }

    #[inline(always)]
    pub fn terms_mut(&mut self, id: TaskId) -> &mut Terms {
        if !self.may_have_terms(id) {
            self.grow_terms(id);
        }
        &mut self.terms[id as usize]
    }

    #[inline(never)]
    fn grow_terms(&mut self, id: TaskId) {
        grow_to(&mut self.terms, id, Terms::PLAIN);
    }
}

impl Index<TaskId> for Tasks {
    type Output = Node;

    #[inline(always)]
    fn index(&self, id: TaskId) -> &Node {
        &self.nodes[id as usize]
    }
}

impl IndexMut<TaskId> for Tasks {
    #[inline(always)]
    fn index_mut(&mut self, id: TaskId) -> &mut Node {
        &mut self.nodes[id as usize]
    }
}
