//! A task's work and its outcome, in one allocation that the runner and the handle share.

use alloc::boxed::Box;
use alloc::rc::{Rc, Weak};
use alloc::sync::Arc;
use alloc::task::Wake;
use core::cell::Cell;
use core::ops::ControlFlow;
use core::pin::Pin;
use core::task::{Context, Poll, Waker};

use send_wrapper::SendWrapper;

use super::Error;
use super::runner::Runner;
use crate::engine::TaskId;

/// Something that is done in one or more steps.
pub trait Work: Sized + 'static {
    type Output;

    /// Breaks with the result, or continues with what is left to do.
    fn step(self, make_waker: impl FnOnce() -> Waker) -> ControlFlow<Self::Output, Self>;
}

pub struct Once<F>(pub F);

impl<T, F: FnOnce() -> T + 'static> Work for Once<F> {
    type Output = T;

    fn step(self, _: impl FnOnce() -> Waker) -> ControlFlow<T, Self> {
        ControlFlow::Break(self.0())
    }
}

pub struct Polled<F> {
    pub future: Pin<Box<F>>,
    pub waker: Option<Waker>,
}

impl<F: Future + 'static> Work for Polled<F> {
    type Output = F::Output;

    fn step(mut self, make_waker: impl FnOnce() -> Waker) -> ControlFlow<F::Output, Self> {
        let waker = self.waker.get_or_insert_with(make_waker);
        match self.future.as_mut().poll(&mut Context::from_waker(waker)) {
            Poll::Ready(output) => ControlFlow::Break(output),
            Poll::Pending => ControlFlow::Continue(self),
        }
    }
}

/// A job's place in its runner.
pub struct Link {
    runner: Weak<Runner>,
    /// `None` once the job has settled, so that a stale waker cannot reach the id's next owner.
    pub id: Cell<Option<TaskId>>,
    /// Whether the job is in line for a step.
    pub in_line: Cell<bool>,
}

impl Link {
    pub fn set_rank(&self, rank: f64) {
        if let (Some(id), Some(runner)) = (self.id.get(), self.runner.upgrade()) {
            runner.set_rank(id, rank);
        }
    }
}

/// A job as its runner sees it.
pub trait Runnable {
    fn link(&self) -> &Link;
    fn step(self: Rc<Self>, runner: &Runner);
    /// Drops the work of a job that has been taken out of its runner, and says why.
    fn fail(&self, error: Error);
}

/// A job as its handle sees it.
pub trait Awaitable<T>: Runnable {
    fn cancel(&self);
    fn poll_outcome(&self, waker: &Waker) -> Poll<Result<T, Error>>;
}

pub struct Job<W: Work> {
    link: Link,
    /// Empty during a step, so that the work may cancel itself.
    work: Cell<Option<W>>,
    outcome: Cell<Option<Result<W::Output, Error>>>,
    awaiter: Cell<Option<Waker>>,
}

impl<W: Work> Job<W> {
    pub fn new(runner: Weak<Runner>, work: W) -> Self {
        Self {
            link: Link { runner, id: Cell::new(None), in_line: Cell::new(true) },
            work: Cell::new(Some(work)),
            outcome: Cell::new(None),
            awaiter: Cell::new(None),
        }
    }

    fn settle(&self, outcome: Result<W::Output, Error>) {
        self.outcome.set(Some(outcome));
        if let Some(awaiter) = self.awaiter.take() {
            awaiter.wake();
        }
    }
}

impl<W: Work> Runnable for Job<W> {
    fn link(&self) -> &Link {
        &self.link
    }

    fn step(self: Rc<Self>, runner: &Runner) {
        let Some(work) = self.work.take() else { return };
        self.link.in_line.set(false);
        let make_waker =
            || Arc::new(JobWaker(SendWrapper::new(Rc::<Self>::downgrade(&self)))).into();
        match work.step(make_waker) {
            _ if self.link.id.get().is_none() => {}
            ControlFlow::Continue(rest) => self.work.set(Some(rest)),
            ControlFlow::Break(output) => {
                runner.remove(&self.link);
                self.settle(Ok(output));
            }
        }
    }

    fn fail(&self, error: Error) {
        self.settle(Err(error));
        self.work.set(None);
    }
}

impl<W: Work> Awaitable<W::Output> for Job<W> {
    fn cancel(&self) {
        if let (Some(_), Some(runner)) = (self.link.id.get(), self.link.runner.upgrade()) {
            runner.remove(&self.link);
            self.fail(Error::Cancelled);
            runner.reconcile();
        }
    }

    fn poll_outcome(&self, waker: &Waker) -> Poll<Result<W::Output, Error>> {
        if let Some(outcome) = self.outcome.take() {
            return Poll::Ready(outcome);
        }
        self.awaiter.set(Some(waker.clone()));
        Poll::Pending
    }
}

/// Wakers must be `Send`. This one panics if it really is used on another thread.
struct JobWaker(SendWrapper<Weak<dyn Runnable>>);

impl Wake for JobWaker {
    fn wake(self: Arc<Self>) {
        self.wake_by_ref();
    }

    fn wake_by_ref(self: &Arc<Self>) {
        let Some(job) = self.0.upgrade() else { return };
        let link = job.link();
        if let (Some(id), Some(runner)) = (link.id.get(), link.runner.upgrade())
            && !link.in_line.replace(true)
        {
            runner.wake_job(id);
        }
    }
}
