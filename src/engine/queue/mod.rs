//! A queue: a backlog, the gates between it and a start, and a pace.
//!
//! This file builds and reads one. `lifecycle` has what the host tells it about tasks,
//! `pacing` about time and `servers` about those. `dispatch` decides what happens next, with `lending`
//! where tasks nest, and `inspect` says what each task waits for.

mod dispatch;
mod inspect;
mod leases;
mod lending;
mod lifecycle;
mod pacing;
mod servers;
mod workers;

use alloc::boxed::Box;

use fastrand::Rng;

pub use dispatch::Demand;
pub use inspect::{Report, Standing};
pub use lifecycle::EnrollError;

use super::aging::Aging;
use super::backlog::Backlog;
use super::families::Families;
use super::gate::{Gate, Gates, Refusal, Task};
use super::pace::{Budget, Free, Pace};
use super::timers::Timers;
use super::tracked::Tracked;
use super::{LaneId, Millis, TaskId};

/// The state machine behind every kind of queue.
pub struct Queue {
    backlog: Tracked<Backlog>,
    gates: Tracked<Gates>,
    /// Only once a task here has had a child here.
    families: Option<Box<Families>>,
    /// Only in a pool whose order is not strict.
    aging: Option<Box<Aging>>,
    max_waiting: u32,
    pace: Pace,
    timers: Timers,
    rng: Rng,
    paused: bool,
    has_timeouts: bool,
    stalled_since: Option<Millis>,
    /// What the last poll found in the way. It holds until the backlog or the gates change.
    refusal: Option<Refusal>,
}

impl Queue {
    /// A queue whose tasks run in slices of a frame. `seed` feeds the jitter of retries.
    pub fn framed(lanes: LaneId, seed: u64) -> Self {
        Self::new(lanes, seed, Pace::Frames(Budget::new(lanes.into())))
    }

    /// A queue whose tasks start as soon as its limits allow. It has none at first.
    pub fn pooled(lanes: LaneId, seed: u64, grace: Millis) -> Self {
        Self::new(lanes, seed, Pace::Free(Free::new(grace)))
    }

    fn new(lanes: LaneId, seed: u64, pace: Pace) -> Self {
        // Without a budget, a generator between steps holds a slot, so it must not wait for one.
        let yields_in_line = matches!(pace, Pace::Frames(_));
        Self {
            backlog: Tracked::new(Backlog::new(lanes.into(), yields_in_line)),
            gates: Tracked::new(Gates::default()),
            families: None,
            aging: None,
            max_waiting: u32::MAX,
            pace,
            timers: Timers::default(),
            rng: Rng::with_seed(seed),
            paused: false,
            has_timeouts: false,
            stalled_since: None,
            refusal: None,
        }
    }

    /// The budget of a framed queue.
    #[inline(always)]
    pub fn budget(&mut self) -> Option<&mut Budget> {
        match &mut self.pace {
            Pace::Frames(budget) => Some(budget),
            Pace::Free(_) => None,
        }
    }

    /// Adds a gate, and charges it for the tasks that are under way.
    pub fn install(&mut self, mut gate: Box<dyn Gate>) {
        let backlog = &*self.backlog;
        for id in (0..backlog.peak()).filter(|&id| backlog.state(id).has_started()) {
            gate.charge(Task { id, backlog }, 0.0);
        }
        self.gates.install(gate);
    }

    /// A gate, to be changed. It is installed on first use.
    pub fn gate<G: Gate + Default>(&mut self) -> &mut G {
        if self.gates.get::<G>().is_none() {
            self.install(Box::<G>::default());
        }
        self.gates.get_mut().unwrap_or_else(|| unreachable!())
    }

    /// Whether it has any gate but its slots.
    #[inline(always)]
    pub fn has_gates(&self) -> bool {
        !self.gates.installed.is_empty()
    }

    /// Limits the tasks under way. Those already over a lower limit run on.
    pub fn set_concurrency(&mut self, limit: u32) {
        self.gates.slots.limit = limit;
    }

    /// The limit on tasks under way, if there is one.
    pub fn concurrency(&self) -> Option<u32> {
        Some(self.gates.slots.limit).filter(|&limit| limit != u32::MAX)
    }

    /// Gives a priority of a pool a start whenever it has been passed over for that long.
    pub fn set_max_wait(&mut self, max_wait: Millis) {
        self.aging = Some(Box::new(Aging::new(max_wait)));
    }

    /// Says how many waiting tasks make it [crowded](Self::is_crowded).
    pub fn set_max_waiting(&mut self, limit: u32) {
        self.max_waiting = limit;
    }

    /// How many waiting tasks make it crowded.
    pub fn max_waiting(&self) -> u32 {
        self.max_waiting
    }

    /// Whether new work is to be turned away. Retries are not new.
    pub fn is_crowded(&self) -> bool {
        self.backlog.lanes().iter().map(|lane| lane.waiting).sum::<u32>() >= self.max_waiting
    }

    /// Stops or restarts the starting of tasks and steps. Deadlines go on passing.
    pub fn set_paused(&mut self, paused: bool) {
        self.paused = paused;
    }

    /// Whether nothing waits, runs or is stopping.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.backlog.is_empty()
    }

    /// Every id so far is below this.
    pub(super) fn peak(&self) -> u32 {
        self.backlog.peak()
    }

    /// How many tasks need only a turn.
    #[inline(always)]
    pub fn in_line(&self) -> u32 {
        self.backlog.in_line()
    }

    /// Whether any does.
    #[inline(always)]
    pub fn has_line(&self) -> bool {
        self.in_line() > 0
    }

    /// What kept the head of the line from starting at the last poll, if it had a slot.
    pub fn refusal(&self) -> Option<Refusal> {
        self.refusal
    }

    /// How many tasks of the lane have not started.
    pub fn waiting(&self, lane: LaneId) -> u32 {
        self.backlog.lanes()[usize::from(lane)].waiting
    }

    /// How many tasks of the lane have started, and are neither finished nor abandoned.
    pub fn running(&self, lane: LaneId) -> u32 {
        self.backlog.lanes()[usize::from(lane)].running
    }

    /// Whether the task has passed the gates.
    #[inline(always)]
    pub fn has_started(&self, id: TaskId) -> bool {
        self.backlog.state(id).has_started()
    }

    /// Some waiting or running task of the lane. Abandon each in turn to terminate it.
    pub fn any_in(&self, lane: LaneId) -> Option<TaskId> {
        self.backlog.lanes()[usize::from(lane)].any()
    }
}
