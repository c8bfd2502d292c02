//! When a pool needs the time, and when it lets the event loop turn.

use framelane::engine::{Constraints, Demand, NEVER, Queue, StepKind, TaskId, TaskOptions};

use crate::support::{Host, IDLE, pool, step};

fn generator() -> (Queue, TaskId) {
    let mut queue = pool();
    let id = queue.enroll(0).unwrap();
    queue.drain(0.0);
    queue.suspend(id);
    (queue, id)
}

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
fn generators_let_the_event_loop_turn_every_five_milliseconds() {
    let (mut queue, id) = generator();
    assert!(queue.needs_time());
    for began in [10.0, 20.0] {
        for now in [began, began + 4.9] {
            assert_eq!(queue.poll(now), Some(step(StepKind::Resume, id)));
            queue.suspend(id);
        }
        assert_eq!(queue.poll(began + 5.0), None);
        let Demand { turn, at } = queue.demand();
        assert!(!turn && (began + 5.0..=began + 6.0).contains(&at));
    }
}

#[test]
fn a_task_that_ends_in_a_microtask_does_not_give_generators_the_thread_back() {
    let (mut queue, id) = generator();
    queue.poll(10.0).unwrap();
    let other = queue.enroll(0).unwrap();
    queue.suspend(id);
    assert_eq!(queue.drain(15.0), [step(StepKind::Start, other)]);
    queue.finish(other);
    assert_eq!(queue.drain(15.0), []);
    let at = queue.demand().at;
    assert_eq!(queue.drain(at), [step(StepKind::Resume, id)]);
}
