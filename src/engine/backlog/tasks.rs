//! What the engine knows about a task, and where it keeps that.

use core::ops::{Index, IndexMut};

use crate::engine::heap::Entry;
use crate::engine::table::Table;
use crate::engine::{Constraints, LaneId, TaskId};

/// What lies past either end of a list.
pub const END: TaskId = TaskId::MAX;

/// Where a task is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// The id names no task.
    Vacant,
    /// In line for a turn.
    Waiting,
    /// Out of line until its group has room.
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
    Stopping,
}

impl State {
    /// Whether the task has passed the gates, and holds what they gave it.
    #[inline(always)]
    pub fn has_started(self) -> bool {
        matches!(self, Self::Running | Self::Yielded | Self::Stopping)
    }
}

/// The 16 bytes that every task needs.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    /// Its neighbours on a list. It is on one at most, and a vacant node is on that of free ids.
    pub prev: TaskId,
    pub next: TaskId,
    // 48 bits of order outlast five months at ten million tasks a second, and an empty queue
    // starts again from zero.
    order_low: u32,
    order_high: u16,
    pub lane: LaneId,
    pub state: State,
}

impl Node {
    #[inline(always)]
    pub const fn new(lane: LaneId, order: u64, state: State) -> Self {
        let (order_low, order_high) = (order as u32, (order >> 32) as u16);
        Self { prev: END, next: END, order_low, order_high, lane, state }
    }

    /// Breaks ties of rank: lower goes first.
    #[inline(always)]
    pub fn order(&self) -> u64 {
        u64::from(self.order_high) << 32 | u64::from(self.order_low)
    }
}

static VACANT: Node = Node::new(0, 0, State::Vacant);
static UNCONSTRAINED: Constraints = Constraints::NONE;

/// Every task of one queue, by id.
pub struct Tasks {
    nodes: Table<Node>,
    /// Entries that are missing or belong to no task stand for no constraints.
    constraints: Table<Constraints>,
    first_free: TaskId,
    /// Every id so far is below this.
    pub peak: u32,
    pub len: u32,
}

impl Default for Tasks {
    fn default() -> Self {
        let (nodes, constraints) = Default::default();
        Self { nodes, constraints, first_free: END, peak: 0, len: 0 }
    }
}

impl Tasks {
    #[inline(always)]
    pub fn insert(&mut self, node: Node) -> TaskId {
        let id = if self.first_free == END { self.peak } else { self.first_free };
        let vacant = self.nodes.get_or_fill(id, &VACANT);
        self.first_free = vacant.next;
        *vacant = node;
        self.peak += u32::from(id == self.peak);
        self.len += 1;
        id
    }

    /// Its constraints are still to be reset.
    #[inline(always)]
    pub fn remove(&mut self, id: TaskId) {
        let node = &mut self.nodes[id];
        (node.state, node.next) = (State::Vacant, self.first_free);
        self.first_free = id;
        self.len -= 1;
    }

    #[inline(always)]
    pub fn may_have_constraints(&self, id: TaskId) -> bool {
        self.constraints.get(id).is_some()
    }

    #[inline(always)]
    pub fn constraints(&self, id: TaskId) -> &Constraints {
        self.constraints.get(id).unwrap_or(&UNCONSTRAINED)
    }

    #[inline(always)]
    pub fn constraints_mut(&mut self, id: TaskId) -> &mut Constraints {
        self.constraints.get_or_fill(id, &UNCONSTRAINED)
    }

    /// The place of a task in line.
    pub fn entry(&self, id: TaskId) -> Entry {
        Entry { lane: self[id].lane, key: self.constraints(id).rank, order: self[id].order(), id }
    }
}

impl Index<TaskId> for Tasks {
    type Output = Node;

    #[inline(always)]
    fn index(&self, id: TaskId) -> &Node {
        &self.nodes[id]
    }
}

impl IndexMut<TaskId> for Tasks {
    #[inline(always)]
    fn index_mut(&mut self, id: TaskId) -> &mut Node {
        &mut self.nodes[id]
    }
}
