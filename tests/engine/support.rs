//! What the tests share.

use std::panic::{RefUnwindSafe, catch_unwind};

use fastrand::Rng;
use framelane::engine::gate::workers::Workers;
use framelane::engine::{
    Budget, Constraints, Demand, Millis, NEVER, Queue, Step, StepKind, TaskId,
};

pub const LANES: u8 = 3;
pub const GRACE: Millis = 50.0;
pub const START_TIMEOUT: Millis = 1000.0;

pub const IDLE: Demand = Demand { turn: false, at: NEVER };

pub fn pool() -> Queue {
    Queue::pooled(LANES, 1, GRACE)
}

pub fn framed() -> Queue {
    Queue::framed(LANES, 1)
}

pub fn worker_pool(size: u32) -> Queue {
    let mut queue = pool();
    queue.install(Box::new(Workers::new(Some(size), 0, START_TIMEOUT)));
    queue
}

/// A pool of ready workers, whose plain tasks have been timed as given: calls, and their time.
pub fn timed(size: u8, timings: &[(u32, Millis)]) -> Queue {
    let mut queue = worker_pool(size.into());
    let ids = queue.add_many(0, size.into());
    queue.drain(0.0);
    (0..size).for_each(|worker| queue.ready(worker));
    queue.drain(0.0);
    ids.into_iter().for_each(|id| queue.finish(id));
    for &(calls, elapsed) in timings {
        let id = queue.enroll(0).unwrap();
        queue.drain(0.0);
        queue.finish(id);
        queue.tell_of_worker(0, |workers| workers.report(0, calls, elapsed, 0.0, 0.0));
    }
    queue
}

/// Shorthand for what is heard of workers.
pub trait WorkerHost {
    fn ready(&mut self, number: u8);
    fn hear(&mut self, number: u8);
    fn lose(&mut self, number: u8, now: Millis);
    fn worker_of(&self, id: TaskId) -> u8;
    /// Rings the alarm, and polls until there is no step.
    fn ring(&mut self, now: Millis) -> Vec<Step>;
    /// Rings each alarm on time, until one brings a step.
    fn wait_for_step(&mut self) -> Option<(Millis, Step)>;
}

impl WorkerHost for Queue {
    fn ready(&mut self, number: u8) {
        self.tell_of_worker(number, |workers| workers.ready(number));
    }

    fn hear(&mut self, number: u8) {
        self.tell_of_worker(number, |workers| workers.hear(number));
    }

    fn lose(&mut self, number: u8, now: Millis) {
        self.tell_of_worker(number, |workers| workers.lose(number, true, now));
    }

    fn worker_of(&self, id: TaskId) -> u8 {
        self.workers().unwrap().worker_of(id)
    }

    fn ring(&mut self, now: Millis) -> Vec<Step> {
        self.check_workers(now);
        self.drain(now)
    }

    fn wait_for_step(&mut self) -> Option<(Millis, Step)> {
        loop {
            let now = Some(self.demand().at).filter(|&at| at < NEVER)?;
            self.check_workers(now);
            if let Some(step) = self.poll(now) {
                return Some((now, step));
            }
        }
    }
}

pub fn step(kind: StepKind, subject: u32) -> Step {
    Step { kind, subject }
}

pub fn start(id: TaskId) -> Step {
    step(StepKind::Start, id)
}

/// Shorthand for driving a queue.
pub trait Host {
    fn add(&mut self, constraints: Constraints) -> TaskId;
    fn add_many(&mut self, lane: u8, count: usize) -> Vec<TaskId>;
    /// Polls, and again if a pool's burst is over.
    fn next(&mut self, now: Millis) -> Option<Step>;
    /// Polls until there is no step, and carries none out.
    fn drain(&mut self, now: Millis) -> Vec<Step>;
    fn frame_budget(&mut self) -> &mut Budget;
}

impl Host for Queue {
    fn add(&mut self, constraints: Constraints) -> TaskId {
        self.enroll_with(0, constraints.into()).unwrap()
    }

    fn add_many(&mut self, lane: u8, count: usize) -> Vec<TaskId> {
        (0..count).map(|_| self.enroll(lane).unwrap()).collect()
    }

    fn next(&mut self, now: Millis) -> Option<Step> {
        let step = self.poll(now);
        let goes_on = step.is_none() && self.budget().is_none() && self.take_linger();
        if goes_on { self.poll(now) } else { step }
    }

    fn drain(&mut self, now: Millis) -> Vec<Step> {
        const ENDLESS: usize = 10_000;
        let steps: Vec<_> = std::iter::from_fn(|| self.next(now)).take(ENDLESS).collect();
        assert!(steps.len() < ENDLESS, "polling does not end");
        steps
    }

    fn frame_budget(&mut self) -> &mut Budget {
        self.budget().unwrap()
    }
}

/// Checks a property for `count` seeds, or for the one in `SEED`. A failure names its seed.
pub fn for_seeds(count: u64, property: impl Fn(Rng) + RefUnwindSafe) {
    let chosen = std::env::var("SEED").ok().map(|seed| seed.parse::<u64>().unwrap());
    for seed in chosen.map_or(0..count, |seed| seed..seed + 1) {
        let outcome = catch_unwind(|| property(Rng::with_seed(seed)));
        assert!(outcome.is_ok(), "failed with SEED={seed}");
    }
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64) {
    assert!((actual - expected).abs() < 1e-6, "{actual} is not {expected}");
}
