//! The limit on weight under way.

use framelane::engine::gate::Reason;
use framelane::engine::gate::weight::Weight;
use framelane::engine::{Constraints, Queue, TaskId};

use crate::support::{Host, IDLE, pool, start};

fn limited<const N: usize>(limit: f64, weights: [f64; N]) -> (Queue, [TaskId; N]) {
    let mut queue = pool();
    queue.gate::<Weight>().limit = limit;
    let ids = weights.map(|weight| queue.add(Constraints { weight, ..Constraints::NONE }));
    (queue, ids)
}

#[test]
fn a_task_that_does_not_fit_holds_the_line_until_it_does() {
    let (mut queue, [a, b, heavy, light]) = limited(10.0, [4.0, 4.0, 7.0, 1.0]);
    assert_eq!(queue.drain(0.0), [start(a), start(b)]);
    assert_eq!(queue.refusal().map(|refusal| refusal.reason), Some(Reason::Weight));
    assert_eq!(queue.demand(), IDLE);
    queue.finish(a);
    assert_eq!(queue.drain(0.0), []);
    queue.finish(b);
    assert_eq!(queue.drain(0.0), [start(heavy), start(light)]);
}

#[test]
fn a_task_above_the_limit_runs_alone_even_among_weightless_ones() {
    let (mut queue, ids) = limited(10.0, [0.0, 11.0, 0.0]);
    for id in ids {
        assert_eq!(queue.drain(0.0), [start(id)]);
        queue.finish(id);
    }
}

#[test]
fn fractional_weights_fill_the_limit_after_a_huge_one() {
    let (mut queue, [first, huge, rest @ ..]) = limited(1e13, [0.3, 1e12, 0.1, 0.1, 0.1, 0.1]);
    queue.set_concurrency(2);
    queue.drain(0.0);
    queue.finish(huge);
    queue.finish(first);
    queue.set_concurrency(9);
    queue.gate::<Weight>().limit = 0.3;
    assert_eq!(queue.drain(0.0), rest.map(start)[..3]);
}

#[test]
fn a_task_under_way_counts_with_its_latest_weight() {
    let (mut queue, [first, second, third]) = limited(10.0, [6.0, 6.0, 4.0]);
    assert_eq!(queue.drain(0.0), [start(first)]);
    queue.set_weight(first, 4.0).unwrap();
    assert!(queue.demand().turn);
    assert_eq!(queue.drain(0.0), [start(second)]);
    queue.set_weight(second, 7.0).unwrap();
    queue.finish(first);
    assert_eq!(queue.drain(0.0), []);
    queue.set_weight(third, 3.0).unwrap();
    assert_eq!(queue.drain(0.0), [start(third)]);
}

#[test]
fn a_limit_that_is_set_later_counts_the_work_under_way() {
    let mut queue = pool();
    let running = queue.add_many(0, 2);
    queue.drain(0.0);
    queue.abandon(running[0], 0.0);
    queue.gate::<Weight>().limit = 2.0;
    let next = queue.add_many(0, 2);
    assert_eq!(queue.drain(0.0), []);
    queue.finish(running[0]);
    assert_eq!(queue.drain(0.0), [start(next[0])]);
}
