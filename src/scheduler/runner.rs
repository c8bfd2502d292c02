//! Holds the jobs, and carries out the engine's steps.

use alloc::rc::{Rc, Weak};
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};
use core::ops::RangeInclusive;

use js_sys::Function;
use wasm_bindgen::prelude::*;

use super::Error;
use super::job::{Link, Runnable};
use crate::engine::{LaneId, Limit, Millis, Queue, Step, StepKind, TaskId};
use crate::web::{self, Driver, Frames};

/// No borrow is held while a job runs or is dropped, since either may use the scheduler.
pub struct Runner {
    driver: Driver,
    lanes: LaneId,
    /// By id.
    jobs: RefCell<Vec<Option<Rc<dyn Runnable>>>>,
    callback: Closure<dyn Fn(f64)>,
    working: Cell<bool>,
}

impl Runner {
    pub fn new(lanes: LaneId) -> Rc<Self> {
        Rc::new_cyclic(|runner: &Weak<Self>| {
            let runner = runner.clone();
            let mut queue = Queue::framed(lanes, web::random_seed());
            if let Some(budget) = queue.budget() {
                (0..lanes).for_each(|lane| budget.set_urgency(lane, lane.into()));
            }
            Self {
                driver: Driver::new(queue),
                lanes,
                jobs: RefCell::default(),
                callback: Closure::new(move |cause| {
                    if let Some(runner) = runner.upgrade() {
                        runner.work(cause);
                    }
                }),
                working: Cell::new(false),
            }
        })
    }

    pub fn set_limit(&self, limit: Limit) {
        if let Some(budget) = self.driver.queue().budget() {
            budget.limit = limit;
        }
    }

    pub fn waiting(&self, lane: LaneId) -> usize {
        self.driver.queue().waiting(lane) as usize
    }

    pub fn enroll(&self, lane: LaneId, job: Rc<dyn Runnable>) {
        let enrolled = self.driver.queue().enroll(lane);
        let Ok(id) = enrolled else { return job.fail(Error::Full) };
        job.link().id.set(Some(id));
        {
            let mut jobs = self.jobs.borrow_mut();
            match jobs.get_mut(id as usize) {
                Some(vacant) => *vacant = Some(job),
                None => jobs.push(Some(job)),
            }
        }
        self.reconcile();
    }

    pub fn set_rank(&self, id: TaskId, rank: f64) {
        self.driver.queue().set_rank(id, rank);
    }

    pub fn wake_job(&self, id: TaskId) {
        self.driver.queue().suspend(id);
        self.reconcile();
    }

    /// Takes a job out, if it is still in.
    pub fn remove(&self, link: &Link) {
        if let Some(id) = link.id.take() {
            self.driver.queue().finish(id);
            self.jobs.borrow_mut()[id as usize] = None;
        }
    }

    pub fn terminate_all(&self) {
        self.terminate(0..=self.lanes - 1);
    }

    /// Takes them all out before dropping any, so that what a `Drop` enrols is not swept away.
    pub fn terminate(&self, lanes: RangeInclusive<LaneId>) {
        let mut removed = Vec::new();
        for lane in lanes {
            while let Some(job) = self.any_in(lane) {
                self.remove(job.link());
                removed.push(job);
            }
        }
        for job in removed {
            job.fail(Error::Cancelled);
        }
        self.reconcile();
    }

    pub fn reconcile(&self) {
        if !self.working.get() && self.driver.needs().arming {
            // Only a frame source of the application's own can fail.
            drop(self.driver.arm(self.callback(), Frames::Global, web::clock().now()));
        }
    }

    fn work(&self, cause: f64) {
        let clock = web::clock();
        if !self.driver.wake(cause, clock.now()) {
            return;
        }
        self.working.set(true);
        while let Some(step) = self.poll(clock.now()) {
            if let StepKind::Start | StepKind::Resume = step.kind
                && let Some(job) = self.job(step.subject)
            {
                job.step(self);
            }
        }
        self.working.set(false);
        self.reconcile();
    }

    /// Apart from its loop, so that the queue is not borrowed during the step.
    fn poll(&self, now: Millis) -> Option<Step> {
        self.driver.queue().poll(now)
    }

    fn any_in(&self, lane: LaneId) -> Option<Rc<dyn Runnable>> {
        self.job(self.driver.queue().any_in(lane)?)
    }

    fn job(&self, id: TaskId) -> Option<Rc<dyn Runnable>> {
        self.jobs.borrow()[id as usize].clone()
    }

    fn callback(&self) -> &Function {
        self.callback.as_ref().unchecked_ref()
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.terminate_all();
    }
}
