//! Steps that are too quick for the clock skip the budget's accounting, but not its rules.

use framelane::engine::{Limit, Millis, Queue, StepKind};

use crate::support::{Host, framed, start, step};

/// Runs `count` tasks while the clock stands at `now`.
fn run(queue: &mut Queue, now: Millis, count: usize) {
    for _ in 0..count {
        let id = queue.poll(now).unwrap().subject;
        queue.finish(id);
    }
}

/// A slice that began at 10 ms, in which the tasks of lane 1 have so far taken no time.
fn racing() -> Queue {
    let mut queue = framed();
    queue.add_many(1, 100);
    queue.tick(10.0, None);
    run(&mut queue, 10.0, 5);
    queue
}

#[test]
fn the_slice_ends_when_the_clock_shows_it_spent() {
    let mut queue = racing();
    run(&mut queue, 11.0, 30);
    run(&mut queue, 12.0, 30);
    assert_eq!(queue.poll(13.0), None);
    assert_eq!(queue.frame_budget().stats.last_slice, 3.0);
}

#[test]
fn a_slow_step_among_them_is_still_an_overrun() {
    assert_eq!(racing().drain(15.0), [step(StepKind::Overrun, 0)]);
}

#[test]
fn a_higher_lane_still_goes_first_and_is_charged_for_its_own_step() {
    let mut queue = racing();
    let urgent = queue.add_many(0, 2)[0];
    assert_eq!(queue.poll(10.0), Some(start(urgent)));
    assert_eq!(queue.poll(12.0), None);
}

#[test]
fn the_next_slice_has_its_own_limit_though_the_clock_has_not_moved() {
    let mut queue = racing();
    queue.frame_budget().limit = Limit::Fixed(0.0);
    queue.tick(10.0, None);
    assert_eq!(queue.drain(10.0).len(), 1);
}

#[test]
fn they_wear_off_the_estimate_that_a_slow_step_left() {
    let mut queue = framed();
    queue.add_many(0, 100);
    queue.tick(0.0, None);
    run(&mut queue, 0.0, 1);
    assert_eq!(queue.poll(2.5), None);
    queue.tick(10.0, None);
    run(&mut queue, 10.0, 30);
    assert!(queue.poll(12.25).is_some());
}

#[test]
fn a_generator_continues_only_while_a_poll_would_choose_it_again() {
    let changes: [fn(&mut Queue) -> Millis; 3] = [
        |_| 10.1,
        |queue| {
            queue.add_many(0, 1);
            10.0
        },
        |queue| {
            queue.set_paused(true);
            10.0
        },
    ];
    for change in changes {
        let mut queue = racing();
        queue.poll(10.0);
        assert!(queue.may_continue(10.0));
        let now = change(&mut queue);
        assert!(!queue.may_continue(now));
    }
}
