//! Random operations, applied to a queue and to its model, which must never disagree.

use fastrand::Rng;
use framelane::engine::gate::partitions::Partitions;
use framelane::engine::gate::rates::{Rate, Rates};
use framelane::engine::{
    Constraints, Demand, EnrollError, Jitter, LaneId, Millis, NEVER, Queue, Retry, StepKind,
    TaskId, TaskOptions,
};

use crate::model::{Model, Stage, Task};
use crate::support::{GRACE, Host, IDLE, LANES, for_seeds, framed, pool};

const PARTITIONS: u32 = 3;
const BACK_OFF: Millis = 7.0;

/// Never binds, but makes the queue remember starts for as long as any other rate could ask.
const MEMORY: Rate = Rate { limit: 1e9, per: 100.0, weighted: false };

#[test]
fn a_frame_queue_follows_the_model() {
    for_seeds(40, |rng| {
        let mut pair = Pair::new(framed(), rng);
        pair.model.framed = true;
        pair.queue.frame_budget().max_wait = NEVER;
        pair.run();
    });
}

#[test]
fn a_pool_follows_the_model() {
    for_seeds(40, |rng| Pair::new(pool(), rng).run());
}

#[test]
fn a_pool_with_partitions_follows_the_model() {
    for_seeds(80, |rng| Pair::new(pool(), rng).with_partitions().run());
}

#[test]
fn a_pool_with_partitions_and_rates_follows_the_model() {
    for_seeds(80, |rng| {
        let mut pair = Pair::new(pool(), rng).with_partitions();
        pair.set_rates(vec![MEMORY]);
        pair.run();
    });
}

struct Pair {
    queue: Queue,
    model: Model,
    rng: Rng,
    now: Millis,
}

impl Pair {
    fn new(queue: Queue, rng: Rng) -> Self {
        Self { queue, model: Model::default(), rng, now: 0.0 }
    }

    fn with_partitions(mut self) -> Self {
        let limit = self.rng.u32(1..4);
        self.queue.gate::<Partitions>().limit = limit;
        self.model.partition_concurrency = Some(limit);
        self
    }

    fn run(mut self) {
        for _ in 0..500 {
            self.operate();
            self.compare_counts();
        }
        while let Some(id) = self.pick(|_| true) {
            self.finish(id);
        }
        self.compare_counts();
        assert_eq!(self.queue.demand(), IDLE);
    }

    fn operate(&mut self) {
        match self.rng.u32(0..200) {
            0..50 => self.enroll(),
            50 => (0..60).for_each(|_| self.enroll()),
            51..80 => _ = self.poll(),
            80..95 => self.let_time_pass(),
            95..98 => {
                self.model.paused = !self.model.paused && self.rng.bool();
                self.queue.set_paused(self.model.paused);
            }
            98..104 if !self.model.framed => self.change_limits(),
            104 => self.terminate(),
            105..108 => self.model.tasks.clone().iter().for_each(|task| self.rerank(task.id)),
            108..160 => self.end_step(),
            _ => self.change_task(),
        }
    }

    fn enroll(&mut self) {
        let lane = self.lane();
        let (mut constraints, mut not_before, mut continuation) = (Constraints::NONE, None, false);
        let mut retries = 0;
        let enrolled = if self.one_in(3) {
            self.queue.enroll(lane)
        } else {
            constraints = self.constraints();
            not_before = self.one_in(5).then(|| self.now + self.duration());
            continuation = self.one_in(5);
            retries = self.rng.u32(0..3);
            let retry = Retry::new(retries + 1, Some(BACK_OFF), None, Some(1.0), Jitter::None);
            constraints.retry = (retries > 0).then(|| retry.into());
            let options =
                TaskOptions { constraints: constraints.clone(), not_before, continuation };
            self.queue.enroll_with(lane, options)
        };
        if self.model.is_too_heavy(constraints.weight) {
            return assert_eq!(enrolled, Err(EnrollError::TooHeavy));
        }
        let (id, serial) = (enrolled.unwrap(), self.model.next_serial());
        let stage = if not_before.is_some() { Stage::Sleeping } else { Stage::Waiting };
        let deadline = (not_before.unwrap_or(NEVER), serial);
        self.model.insert(Task {
            id,
            lane,
            constraints,
            continuation,
            serial,
            stage,
            retries,
            deadline,
        });
    }

    /// Takes one step, which the queue must have asked to be polled for. Says if there was one.
    fn poll(&mut self) -> bool {
        let demand = self.queue.demand();
        self.queue.tick(self.now, Some(NEVER));
        // As the driver does, to save reading the clock.
        let told = if self.queue.needs_time() { self.now } else { 0.0 };
        let step = self.queue.poll(told);
        assert_eq!(step, self.model.poll(self.now));
        let Some(step) = step else {
            let at = self.model.next_event(self.now);
            assert!(at > self.now);
            assert_eq!(self.queue.demand(), Demand { turn: false, at });
            return false;
        };
        assert!(demand.turn || demand.at <= self.now, "{demand:?} misses {step:?}");
        match step.kind {
            StepKind::TimedOut => {
                self.retry(step.subject);
                self.abandon(step.subject);
            }
            StepKind::Refused => {
                self.retry(step.subject);
                self.finish(step.subject);
            }
            StepKind::GraceOver => self.finish(step.subject),
            _ => {}
        }
        true
    }

    fn let_time_pass(&mut self) {
        while self.poll() {}
        self.now += self.duration();
    }

    fn end_step(&mut self) {
        let Some(id) = self.pick(|task| task.stage == Stage::Running) else { return };
        match self.rng.u32(0..8) {
            0..2 => {
                self.queue.suspend(id);
                self.model.task(id).stage = Stage::Yielded;
            }
            2 => {
                self.queue.put_back(id);
                self.model.enter(id, Stage::Waiting, NEVER);
            }
            3..5 => {
                self.retry(id);
                self.finish(id);
            }
            _ => self.finish(id),
        }
    }

    fn change_task(&mut self) {
        let Some(id) = self.pick(|_| true) else { return };
        match self.rng.u32(0..5) {
            0 => self.finish(id),
            1 => self.abandon(id),
            2 => self.rerank(id),
            3 => {
                let lane = self.lane();
                self.queue.set_lane(id, lane);
                self.model.task(id).lane = lane;
            }
            _ => {
                let constraints = &mut self.model.task(id).constraints;
                constraints.held = !constraints.held;
                self.queue.set_held(id, constraints.held);
            }
        }
    }

    fn change_limits(&mut self) {
        if self.model.rates.is_empty() || self.rng.bool() {
            self.model.concurrency = (!self.one_in(5)).then(|| self.rng.u32(1..10));
            return self.queue.set_concurrency(self.model.concurrency.unwrap_or(u32::MAX));
        }
        let mut rates = vec![MEMORY];
        for _ in 0..self.rng.u32(0..3) {
            let (limit, per) = (self.rng.u32(1..10).into(), self.rng.u32(1..40).into());
            rates.push(Rate { limit, per, weighted: self.rng.bool() });
        }
        self.set_rates(rates);
    }

    fn set_rates(&mut self, rates: Vec<Rate>) {
        self.queue.gate::<Rates>().rates.clone_from(&rates);
        self.model.rates = rates;
    }

    fn terminate(&mut self) {
        let lane = self.lane();
        while let Some(id) = self.queue.any_in(lane) {
            let task = self.model.task(id);
            assert!(task.lane == lane && task.stage != Stage::Stopping);
            self.abandon(id);
        }
        assert_eq!(self.model.count(|task| task.lane == lane && task.stage != Stage::Stopping), 0);
    }

    fn rerank(&mut self, id: TaskId) {
        let rank = self.rank();
        self.queue.set_rank(id, rank);
        self.model.task(id).constraints.rank = rank;
    }

    fn retry(&mut self, id: TaskId) {
        let old = self.model.task(id).clone();
        let wait = self.rng.bool().then(|| self.duration());
        let next = self.queue.retry(id);
        assert_eq!(next.is_some(), old.retries > 0);
        if let Some(id) = next {
            assert!(self.queue.back_off(id, self.now, wait) < NEVER);
            self.model.insert(Task { id, retries: old.retries - 1, ..old });
            self.model.enter(id, Stage::Sleeping, self.now + wait.unwrap_or(BACK_OFF));
        }
    }

    fn finish(&mut self, id: TaskId) {
        self.queue.finish(id);
        self.model.remove(id);
    }

    fn abandon(&mut self, id: TaskId) {
        let is_stopping = !self.model.framed && self.model.task(id).has_started();
        assert_eq!(self.queue.abandon(id, self.now), is_stopping);
        if is_stopping {
            self.model.enter(id, Stage::Stopping, self.now + GRACE);
        } else {
            self.model.remove(id);
        }
    }

    fn compare_counts(&mut self) {
        let Self { queue, model, .. } = self;
        for lane in 0..LANES {
            let waiting = model.count(|task| task.lane == lane && !task.has_started());
            let running = model.count(|task| {
                task.lane == lane && matches!(task.stage, Stage::Running | Stage::Yielded)
            });
            assert_eq!((queue.waiting(lane), queue.running(lane)), (waiting, running));
        }
        for group in 1..=PARTITIONS {
            let members = model.count(|task| task.constraints.group == Some(group));
            assert_eq!(queue.tasks_in(group), members);
        }
        assert_eq!(queue.is_empty(), model.tasks.is_empty());
        assert_eq!(queue.concurrency(), model.concurrency);
        if model.framed {
            assert_eq!(queue.demand().turn, model.head().is_some());
        } else if model.paused {
            assert!(!queue.demand().turn);
        }
    }

    fn constraints(&mut self) -> Constraints {
        let grouped = self.model.partition_concurrency.is_some() && !self.one_in(5);
        Constraints {
            rank: self.rank(),
            timeout: if self.one_in(5) { 1.0 + self.duration() } else { NEVER },
            weight: f64::from(self.rng.u32(0..8)) / 2.0,
            group: grouped.then(|| self.rng.u32(1..=PARTITIONS)),
            held: self.one_in(12),
            ..Constraints::NONE
        }
    }

    fn pick(&mut self, test: impl Fn(&Task) -> bool) -> Option<TaskId> {
        let ids: Vec<_> = self.model.tasks.iter().filter(|t| test(t)).map(|t| t.id).collect();
        self.rng.choice(ids)
    }

    /// Few values, so that ties are common.
    fn rank(&mut self) -> f64 {
        if self.one_in(3) { 0.0 } else { self.rng.i32(-4..5).into() }
    }

    fn lane(&mut self) -> LaneId {
        self.rng.u8(0..LANES)
    }

    fn duration(&mut self) -> Millis {
        self.rng.u32(0..20).into()
    }

    fn one_in(&mut self, odds: u32) -> bool {
        self.rng.u32(0..odds) == 0
    }
}
