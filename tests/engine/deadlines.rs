//! When a pool needs the time, and which time does not count.

use framelane::engine::{Constraints, NEVER, StepKind, TaskOptions};

use crate::support::{Host, IDLE, pool, step};

#[test]
fn plain_work_needs_no_clock() {
    let mut queue = pool();
    queue.enroll(0).unwrap();
    queue.add(Constraints { rank: 1.0, ..Constraints::NONE });
    assert!(!queue.needs_time());
    queue.drain(0.0);
    assert!(!queue.needs_time());
}

#[test]
fn a_full_pool_asks_for_no_turn() {
    let mut queue = pool();
    queue.set_concurrency(1);
    queue.enroll(0).unwrap();
    queue.drain(0.0);
    queue.enroll(0).unwrap();
    assert_eq!(queue.demand(), IDLE);
}

#[test]
fn an_endless_delay_sets_no_alarm() {
    let mut queue = pool();
    queue
        .enroll_with(0, TaskOptions { not_before: Some(NEVER), ..TaskOptions::default() })
        .unwrap();
    assert!(!queue.needs_time());
    assert_eq!((queue.drain(1e12), queue.demand()), (vec![], IDLE));
}

#[test]
fn postponing_moves_timeouts_but_not_delays() {
    let mut queue = pool();
    let timed = queue.add(Constraints { timeout: 100.0, ..Constraints::NONE });
    let delay = TaskOptions { not_before: Some(200.0), ..TaskOptions::default() };
    let delayed = queue.enroll_with(0, delay).unwrap();
    queue.drain(0.0);
    queue.postpone(1000.0);
    assert_eq!(queue.demand().at, 200.0);
    assert_eq!(queue.drain(1099.0), [step(StepKind::Start, delayed)]);
    assert_eq!(queue.drain(1100.0), [step(StepKind::TimedOut, timed)]);
}

#[test]
fn no_timeout_passes_while_a_queue_is_stalled() {
    let mut queue = pool();
    queue.add(Constraints { timeout: 100.0, ..Constraints::NONE });
    queue.drain(0.0);
    queue.set_stalled(true, 40.0);
    assert_eq!((queue.drain(500.0), queue.demand()), (vec![], IDLE));
    queue.set_stalled(true, 500.0);
    queue.postpone(300.0);
    queue.set_stalled(false, 1000.0);
    assert_eq!(queue.demand().at, 1060.0);
}
