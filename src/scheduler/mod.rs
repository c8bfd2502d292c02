//! The frame queue, for Rust closures and futures.

mod job;
mod runner;
mod task;
mod yield_now;

use alloc::boxed::Box;
use alloc::rc::Rc;
use core::time::Duration;

pub use task::{Error, Task};
pub use yield_now::yield_now;

use crate::engine::{LaneId, Limit};
use job::{Job, Once, Polled, Work};
use runner::Runner;

/// Which tasks go first. A priority passed over for a second gets one turn in every frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Priority {
    /// Before anything else.
    Critical,
    /// What the view cannot do without.
    Essential,
    /// Most work.
    #[default]
    Normal,
    /// When nothing else waits.
    Idle,
}

impl Priority {
    const ALL: [Self; 4] = [Self::Critical, Self::Essential, Self::Normal, Self::Idle];
}

/// Runs tasks by priority, within a few milliseconds of each frame.
///
/// Work goes on in a hidden page, and where there are no frames. Clones share one queue, and
/// dropping the last of them cancels what is left in it. All the schedulers of a page, and the npm
/// package's managers, share one budget.
///
/// ```no_run
/// use framelane::{Priority, Scheduler};
///
/// # async fn example() {
/// let scheduler = Scheduler::new();
/// assert_eq!(scheduler.enroll(Priority::Normal, || 6 * 7).await, Ok(42));
/// # }
/// ```
#[derive(Clone)]
pub struct Scheduler(Rc<Runner>);

impl Scheduler {
    /// A scheduler with a budget of 3 ms a frame.
    pub fn new() -> Self {
        Self(Runner::new(Priority::ALL.len() as LaneId))
    }

    /// Changes the budget, from the next frame on.
    ///
    /// ```no_run
    /// framelane::Scheduler::new().set_budget(core::time::Duration::from_millis(5));
    /// ```
    pub fn set_budget(&self, budget: Duration) {
        self.0.set_limit(Limit::Fixed(budget.as_secs_f64() * 1000.0));
    }

    /// Makes the budget what each frame has to spare once it is painted, from the next frame on.
    ///
    /// ```no_run
    /// framelane::Scheduler::new().set_auto_budget();
    /// ```
    pub fn set_auto_budget(&self) {
        self.0.set_limit(Limit::Auto);
    }

    /// Adds a closure. It never runs during this call.
    pub fn enroll<T: 'static>(
        &self,
        priority: Priority,
        action: impl FnOnce() -> T + 'static,
    ) -> Task<T> {
        self.add(priority, Once(action))
    }

    /// Adds a future. Each poll of it is one step within the budget, and while it waits for
    /// something else, other tasks run.
    ///
    /// ```no_run
    /// use framelane::{Priority, Scheduler, yield_now};
    ///
    /// # let scheduler = Scheduler::new();
    /// scheduler.enroll_future(Priority::Normal, async {
    ///     for _tile in 0..64 {
    ///         yield_now().await;
    ///     }
    /// });
    /// ```
    pub fn enroll_future<T: 'static>(
        &self,
        priority: Priority,
        future: impl IntoFuture<Output = T> + 'static,
    ) -> Task<T> {
        self.add(priority, Polled { future: Box::pin(future.into_future()), waker: None })
    }

    /// Cancels every waiting and started task of that priority.
    pub fn terminate(&self, priority: Priority) {
        self.0.terminate(priority as LaneId..=priority as LaneId);
    }

    /// Cancels every waiting and started task.
    pub fn terminate_all(&self) {
        self.0.terminate_all();
    }

    /// How many tasks of that priority have not started.
    pub fn waiting(&self, priority: Priority) -> usize {
        self.0.waiting(priority as LaneId)
    }

    fn add<W: Work>(&self, priority: Priority, work: W) -> Task<W::Output> {
        let job = Rc::new(Job::new(Rc::downgrade(&self.0), work));
        self.0.enroll(priority as LaneId, job.clone());
        Task::new(job)
    }
}

impl Default for Scheduler {
    fn default() -> Self {
        Self::new()
    }
}

impl core::fmt::Debug for Scheduler {
    fn fmt(&self, formatter: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        let waiting = Priority::ALL.map(|priority| (priority, self.waiting(priority)));
        formatter.debug_struct("Scheduler").field("waiting", &waiting).finish()
    }
}
