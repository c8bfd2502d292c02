//! The application's handle on a job.

use alloc::rc::Rc;
use core::fmt;
use core::pin::Pin;
use core::task::{Context, Poll};

use super::job::Awaitable;

/// Why a task has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// It was cancelled or terminated, or its scheduler was dropped.
    Cancelled,
    /// The scheduler already held 16 million tasks.
    Full,
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Cancelled => "the task was cancelled",
            Self::Full => "the scheduler is full",
        })
    }
}

impl core::error::Error for Error {}

/// An enrolled task. Await it for its result. If it is dropped, the task still runs.
///
/// ```no_run
/// use framelane::{Error, Priority, Scheduler};
///
/// # async fn example(scheduler: Scheduler) {
/// let task = scheduler.enroll(Priority::Normal, || "stale");
/// task.cancel();
/// assert_eq!(task.await, Err(Error::Cancelled));
/// # }
/// ```
pub struct Task<T>(Rc<dyn Awaitable<T>>);

impl<T> Task<T> {
    pub(super) fn new(job: Rc<dyn Awaitable<T>>) -> Self {
        Self(job)
    }

    /// Cancels the task in O(1), and drops its closure or future. Does nothing once it has settled.
    pub fn cancel(&self) {
        self.0.cancel();
    }

    /// Orders the task within its priority: lower first, and ties in order of enrolment. The default
    /// is 0. It orders the next step of a future too, and does nothing once the task has settled.
    ///
    /// ```no_run
    /// # let scheduler = framelane::Scheduler::new();
    /// for distance in [3.0, 1.0, 2.0] {
    ///     scheduler.enroll(framelane::Priority::Normal, || "tile").set_rank(distance);
    /// }
    /// ```
    ///
    /// # Panics
    /// If `rank` is NaN.
    pub fn set_rank(&self, rank: f64) {
        assert!(!rank.is_nan(), "a task's rank must be a number, not NaN");
        self.0.link().set_rank(rank);
    }

    /// Whether the task has finished or been cancelled.
    pub fn is_settled(&self) -> bool {
        self.0.link().id.get().is_none()
    }
}

impl<T> Future for Task<T> {
    type Output = Result<T, Error>;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        self.0.poll_outcome(context.waker())
    }
}

impl<T> fmt::Debug for Task<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Task").field("settled", &self.is_settled()).finish()
    }
}
