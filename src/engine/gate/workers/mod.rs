//! Numbered slots that are workers: which one gets a task, how far ahead, and when to start another.

mod choice;
mod costs;
mod feed;
mod horizon;
mod starts;
mod watch;
mod worker;

use alloc::vec::Vec;
use core::mem;

use super::{Gate, Reason, Task, Wait};
use crate::engine::listing::Listing;
use crate::engine::table::Table;
use crate::engine::{
    Constraints, GroupId, MAX_WORKERS, Millis, NEVER, Step, StepKind, TaskId, smaller,
};
use choice::Choice;
use costs::{Costs, LONG};
use feed::Sent;
use horizon::Horizon;
use starts::Starts;
use watch::{INTERVAL, Watch};
use worker::{Intake, Status, Worker};

/// How long a deadline that has passed waits for each timer that is to confirm it.
const MOMENT: Millis = 1.0;

/// The gate of a worker pool.
pub struct Workers {
    workers: Vec<Worker>,
    /// The worker that each started task was sent to.
    assigned: Table<u8>,
    /// The call that the last to start is to follow, unless it goes last.
    follows: Option<TaskId>,
    costs: Costs,
    horizon: Horizon,
    starts: Starts,
    start_timeout: Millis,
    /// The kilobytes of arguments that the host has yet to clone.
    unposted: u32,
}

impl Workers {
    /// Without a `size`, it follows from the number of `cores`.
    pub fn new(size: Option<u32>, cores: u32, start_timeout: Millis) -> Self {
        let size = size.unwrap_or(cores.saturating_sub(1)).clamp(1, MAX_WORKERS);
        Self {
            workers: (0..size).map(|_| Worker::default()).collect(),
            assigned: Table::default(),
            follows: None,
            costs: Costs::default(),
            horizon: Horizon::default(),
            starts: Starts::default(),
            start_timeout,
            unposted: 0,
        }
    }

    /// The worker that a started task belongs in.
    pub fn worker_of(&self, id: TaskId) -> u8 {
        self.assigned[id]
    }

    /// Whether a started task is the first in its worker, and so may be under way.
    pub fn is_first(&self, id: TaskId) -> bool {
        self.workers[usize::from(self.worker_of(id))].feed.first() == Some(id)
    }

    /// The tasks that have been sent: the first of every worker, then the second, and so on.
    pub(in crate::engine) fn list(&self, listing: &mut Listing) {
        for place in 0.. {
            let listed = listing.ids.len();
            self.workers
                .iter()
                .filter_map(|worker| worker.feed.at(place))
                .for_each(|id| listing.add(id));
            if listing.ids.len() == listed {
                break;
            }
        }
    }

    /// The call that the task which has just started is to follow there, unless it goes last.
    pub fn follows(&self) -> Option<TaskId> {
        self.follows
    }

    /// Whether the worker has to keep a journal, because calls may be sent to wait in it.
    pub fn is_watched(&self, number: u8) -> bool {
        self.workers[usize::from(number)].intake == Intake::Ahead
    }

    /// The worker has said that it is ready, and has run every set-up.
    pub fn ready(&mut self, number: u8) {
        let worker = self.worker(number);
        worker.is_setting_up = false;
        if worker.status != Status::Proven {
            worker.status = Status::Ready;
        }
    }

    /// The worker has been sent a set-up. It gets no call until it is [`ready`](Self::ready) again.
    pub fn set_up(&mut self, number: u8, now: Millis) {
        let deadline = now + self.start_timeout;
        let worker = self.worker(number);
        (worker.is_setting_up, worker.start_deadline) = (true, deadline);
    }

    /// The worker has opened a journal, or an entry of that has been read.
    pub fn hear(&mut self, number: u8) {
        self.worker(number).watch.hear();
    }

    /// A report, written at `written` by the worker's clock, says that `calls` took `elapsed`. Their
    /// tasks must have been finished. Returns when that was by the host's clock.
    pub fn report(
        &mut self,
        number: u8,
        calls: u32,
        elapsed: Millis,
        written: Millis,
        now: Millis,
    ) -> Millis {
        let worker = &mut self.workers[usize::from(number)];
        worker.watch.hear();
        // A set-up begins only when the last call has ended.
        worker.start_deadline = now + self.start_timeout;
        for handler in mem::take(&mut worker.ran) {
            self.costs.learn(handler, calls, elapsed);
        }
        let written = worker.page_time(written, now);
        self.horizon.learn(now - written, elapsed);
        written
    }

    /// The calls that wait in the worker have been taken back. It gets no more until it is idle, nor
    /// at all until it `knows`.
    pub fn take_back(&mut self, number: u8, knows: bool) {
        self.worker(number).intake = if knows { Intake::WhenIdle } else { Intake::Closed };
    }

    /// The worker has gone, and its tasks have been accounted for. If it `has_failed` before it saw
    /// one through, that is a failed start.
    pub fn lose(&mut self, number: u8, has_failed: bool, now: Millis) {
        let Worker { status, round, .. } = mem::take(self.worker(number));
        if status == Status::Proven || !has_failed {
            self.forget_failures();
        } else if let Some(again) = self.starts.fail(round, now) {
            let worker = self.worker(number);
            (worker.status, worker.start_deadline) = (Status::Resting, again);
        }
    }

    /// Something has changed, or has shown that a start can succeed.
    pub fn forget_failures(&mut self) {
        self.starts = Starts::default();
    }

    pub(in crate::engine) fn check(&mut self, now: Millis) {
        self.workers.iter_mut().for_each(|worker| worker.watch.check(now));
    }

    fn worker(&mut self, number: u8) -> &mut Worker {
        &mut self.workers[usize::from(number)]
    }

    fn spawn(&mut self, number: u8, now: Millis) -> Step {
        let (round, deadline) = (self.starts.round(), now + self.start_timeout);
        let worker = self.worker(number);
        (worker.status, worker.round, worker.start_deadline) = (Status::Starting, round, deadline);
        StepKind::Spawn.of(number.into())
    }
}

impl Gate for Workers {
    fn reason(&self) -> Reason {
        Reason::Worker
    }

    fn ask(&self, task: Task, now: Millis) -> Result<(), Wait> {
        match self.choose(task, now) {
            Choice::Send(..) => Ok(()),
            Choice::Spawn(_) => Err(Wait::InLine(NEVER)),
            Choice::Wait(wait) => Err(wait),
        }
    }

    /// Puts the task into the feed of its worker.
    fn charge(&mut self, task: Task, now: Millis) {
        let Choice::Send(number, index) = self.choose(task, now) else { return };
        let Constraints { handler, size, .. } = *task.constraints();
        let cost = self.costs.expected(handler);
        *self.assigned.get_or_fill(task.id, &0) = number;
        self.unposted += u32::from(size);
        if index == 0 {
            // A journal would slow down a call that nothing is about to follow.
            let waiting: u32 = task.backlog.lanes().iter().map(|lane| lane.waiting).sum();
            let idle = self.workers.iter().filter(|worker| worker.is_idle()).count();
            let rivals = if task.constraints().group.is_some() { 1 } else { idle };
            let is_followed = waiting as usize > rivals && cost < LONG;
            let worker = self.worker(number);
            worker.intake = if is_followed { Intake::Ahead } else { Intake::WhenIdle };
            (worker.watch, worker.busy_since) = (Watch::new(now), now);
        }
        self.follows =
            self.worker(number).feed.insert(index, Sent { id: task.id, cost, size }, task.backlog);
    }

    fn release(&mut self, task: Task, was_run: bool) -> Option<GroupId> {
        let number = self.worker_of(task.id);
        let worker = self.worker(number);
        worker.feed.remove(task.id);
        if was_run {
            worker.ran.insert(task.constraints().handler);
            if mem::replace(&mut worker.status, Status::Proven) != Status::Proven {
                self.forget_failures();
            }
        }
        Some(number.into())
    }

    /// The earliest time by which a worker must be ready, or is to be tried again or checked.
    fn next_deadline(&self) -> Millis {
        self.workers.iter().filter_map(Worker::deadline).fold(NEVER, smaller)
    }

    fn accepts(&mut self, task: &mut Constraints) -> bool {
        task.group = task.group.map(|affinity| affinity % self.workers.len() as u32);
        true
    }

    fn needs_time(&self, in_line: u32) -> bool {
        in_line > 0 || self.next_deadline() < NEVER
    }

    /// Finds a worker that is to be tried again, is late to start, or is stuck.
    fn advance(&mut self, now: Millis) -> Option<Step> {
        (0..=u8::MAX).take(self.workers.len()).find_map(|number| {
            let worker = self.worker(number);
            if !worker.is_coming() {
                let is_stalled = worker.next_check().is_some() && worker.watch.take_stall();
                is_stalled.then(|| StepKind::Stalled.of(number.into()))
            } else if now < worker.start_deadline {
                None
            } else if worker.status == Status::Resting {
                Some(self.spawn(number, now))
            } else if worker.watch.confirm_overdue() {
                Some(StepKind::StartTimedOut.of(number.into()))
            } else {
                worker.start_deadline = now + MOMENT;
                None
            }
        })
    }

    /// Starts a worker if that would help. Otherwise the calls are about to be posted.
    fn rest(&mut self, head: Option<Task>, _: u32, now: Millis) -> Option<Step> {
        if let Some(Choice::Spawn(number)) = head.map(|task| self.choose(task, now)) {
            return Some(self.spawn(number, now));
        }
        self.unposted = 0;
        None
    }

    /// The worker says when it really starts a call. One that is idle, and never does, is blocked.
    fn start_delay(&self, task: Task) -> Millis {
        if self.is_first(task.id) { self.start_timeout } else { NEVER }
    }

    /// A worker is also spared until the calls that wait in it have been taken back.
    fn extra_time(&mut self, task: Task, is_stopping: bool) -> Option<Millis> {
        let worker = self.worker(self.worker_of(task.id));
        if is_stopping && worker.next_check().is_some() {
            return Some(INTERVAL);
        }
        (!worker.watch.confirm_overdue()).then_some(MOMENT)
    }

    fn postpone(&mut self, by: Millis) {
        self.workers.iter_mut().for_each(|worker| worker.start_deadline += by);
    }

    fn release_memory(&mut self) {
        self.assigned = Table::default();
    }
}
