//! The most tasks that a queue holds.

use framelane::engine::{Constraints, EnrollError, Jitter, MAX_TASKS, Retry};

use crate::support::{Host, pool, start};

#[test]
fn a_full_queue_refuses_tasks_and_retries_until_one_leaves() {
    let mut queue = pool();
    let retry = Some(Retry::new(2, None, None, None, Jitter::None).into());
    let first = queue.add(Constraints { retry, ..Constraints::NONE });
    assert!((1..MAX_TASKS).all(|_| queue.enroll(0).is_ok()));

    assert_eq!(queue.enroll(0), Err(EnrollError::Full));
    assert_eq!(queue.enroll_with(0, Constraints::NONE.into()), Err(EnrollError::Full));
    assert_eq!(queue.poll(0.0), Some(start(first)));
    assert_eq!(queue.retry(first), None);

    queue.finish(first);
    assert!(queue.enroll(0).is_ok());
}
