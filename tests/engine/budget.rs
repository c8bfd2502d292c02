//! How long a slice lasts, and who gets a turn in it.

use fastrand::Rng;
use framelane::engine::{Limit, Millis, NEVER, Queue, Stats, StepKind, TaskId};

use crate::support::{Host, framed, pool, start, step};

fn backlog(tasks: usize) -> Queue {
    let mut queue = framed();
    queue.add_many(0, tasks);
    queue
}

/// Runs an open slice from `now`, every task taking `cost`. Returns the tasks that ran.
fn fill(queue: &mut Queue, mut now: Millis, cost: Millis) -> Vec<TaskId> {
    let mut ran = Vec::new();
    while let Some(step) = queue.poll(now) {
        if step.kind == StepKind::Start {
            now += cost;
            queue.finish(step.subject);
            ran.push(step.subject);
        }
    }
    ran
}

fn slice(queue: &mut Queue, now: Millis, cost: Millis) -> Vec<TaskId> {
    queue.tick(now, None);
    fill(queue, now, cost)
}

/// The true lengths of slices, in ascending order, when the clock is read in steps of `tick`.
fn slice_lengths(cost: Millis, tick: Millis, render: Millis) -> Vec<Millis> {
    let read = |time: Millis| (time / tick).floor() * tick;
    let (mut queue, mut rng) = (backlog(1), Rng::with_seed(1));
    let run_frame = |frame| {
        let began = f64::from(frame) * 1000.0 / 60.0 + render + rng.f64();
        let mut now = began;
        queue.tick(read(now), None);
        while let Some(step) = queue.poll(read(now)) {
            assert_eq!(step.kind, StepKind::Start);
            now += cost * (0.9 + 0.2 * rng.f64());
            queue.enroll(0).unwrap();
            queue.finish(step.subject);
            assert!(now - began < 100.0, "the slice does not end");
        }
        now - began
    };
    let mut lengths: Vec<_> = (0..100).map(run_frame).collect();
    lengths.sort_by(f64::total_cmp);
    lengths
}

#[test]
fn slices_fill_the_budget_and_keep_to_it_for_any_cost_and_clock() {
    for tick in [0.1, 1.0] {
        for cost in [0.001, 0.01, 0.05, 0.1, 0.25, 0.4, 0.5, 0.6, 0.75, 0.9, 1.0] {
            for render in [0.0, 5.0] {
                let lengths = slice_lengths(cost, tick, render);
                let (median, p95) = (lengths[50], lengths[94]);
                let case = format!("{cost} ms tasks on a {tick} ms clock");
                assert!(p95 <= 3.0 + tick, "{case}: the 95th percentile is {p95}");
                assert!(median >= 2.0, "{case}: the median is {median}");
            }
        }
    }
}

#[test]
fn only_a_frame_queue_has_a_budget() {
    assert!(pool().budget().is_none());
    assert_eq!(framed().frame_budget().limit, Limit::Fixed(3.0));
}

#[test]
fn nothing_runs_before_the_first_slice() {
    let mut queue = backlog(1);
    assert_eq!(queue.poll(0.0), None);
    assert!(queue.has_line() && queue.demand().turn);
}

#[test]
fn a_step_starts_only_if_it_is_expected_to_fit() {
    assert_eq!(slice(&mut backlog(9), 10.0, 1.0).len(), 3);
    assert_eq!(slice(&mut backlog(9), 10.0, 1.01).len(), 2);
}

#[test]
fn no_step_starts_in_the_last_tenth_of_a_slice_or_its_last_300_microseconds() {
    const COST: Millis = 1.0 / 64.0;
    for (limit, last_start) in [(1.0, 0.9), (1.25, 1.125), (3.0, 2.7), (10.0, 9.7)] {
        let mut queue = backlog(1000);
        queue.frame_budget().limit = Limit::Fixed(limit);
        assert_eq!(slice(&mut queue, 10.0, COST).len() as f64, (last_start / COST).ceil());
    }
}

#[test]
fn the_first_step_runs_even_without_a_budget() {
    let mut queue = backlog(9);
    queue.frame_budget().limit = Limit::Fixed(0.0);
    assert_eq!(slice(&mut queue, 10.0, 0.0).len(), 1);
    assert_eq!(slice(&mut queue, 20.0, 0.0).len(), 1);
}

#[test]
fn oversized_steps_run_one_to_a_slice() {
    let mut queue = backlog(3);
    for now in [0.0, 100.0, 200.0] {
        assert_eq!(slice(&mut queue, now, 50.0).len(), 1);
    }
    assert_eq!(queue.frame_budget().stats.overruns, 3);
}

#[test]
fn one_huge_step_counts_as_a_full_slice_and_fades_by_quarters() {
    // After a step of `cost`, the estimate is 3 + (cost - 3) / 4, and the two must fit in 3 ms.
    for (cost, is_alone) in [(0.59, false), (0.61, true)] {
        let mut queue = backlog(9);
        slice(&mut queue, 0.0, 500.0);
        assert_eq!(slice(&mut queue, 1000.0, cost).len() == 1, is_alone);
    }
}

#[test]
fn each_lane_has_its_own_estimate() {
    let mut queue = framed();
    queue.add_many(1, 9);
    slice(&mut queue, 0.0, 2.5);
    let cheap = queue.add_many(0, 4);
    assert_eq!(slice(&mut queue, 20.0, 0.25), cheap);
}

#[test]
fn one_slow_step_does_not_shut_a_lane_out_of_nearly_empty_slices() {
    let mut queue = framed();
    queue.add_many(1, 10);
    slice(&mut queue, 0.0, 5.0);
    for frame in 1..=5 {
        queue.add_many(0, 1);
        slice(&mut queue, f64::from(frame) * 16.0, 0.1);
    }
    assert_eq!(queue.waiting(1), 0);
}

#[test]
fn an_overrun_is_a_step_longer_than_the_limit_the_slice_and_a_clock_step() {
    let cases = [
        (Limit::Fixed(5.0), None, 5.0),
        (Limit::Fixed(5.0), Some(2.0), 5.0),
        (Limit::Fixed(5.0), Some(8.0), 8.0),
        (Limit::Fixed(0.25), None, 1.0),
        (Limit::Auto, Some(2.0), 3.0),
    ];
    for (limit, length, allowed) in cases {
        for (took, overran) in [(allowed, false), (allowed + 0.01, true)] {
            let mut queue = backlog(1);
            queue.frame_budget().limit = limit;
            queue.tick(10.0, length);
            queue.poll(10.0).unwrap();
            let expected = Vec::from_iter(overran.then(|| step(StepKind::Overrun, 0)));
            assert_eq!(queue.drain(10.0 + took), expected, "{limit:?}, {length:?}, {took}");
        }
    }
}

#[test]
fn a_slice_can_be_given_its_own_length() {
    let mut queue = backlog(30);
    queue.tick(10.0, Some(8.0));
    assert_eq!(fill(&mut queue, 10.0, 1.0).len(), 8);
    assert_eq!(slice(&mut queue, 30.0, 1.0).len(), 3);
}

#[test]
fn a_new_limit_applies_from_the_next_slice() {
    let mut queue = backlog(30);
    queue.tick(0.0, None);
    queue.frame_budget().limit = Limit::Fixed(6.0);
    assert_eq!(fill(&mut queue, 0.0, 1.0).len(), 3);
    assert_eq!(slice(&mut queue, 20.0, 1.0).len(), 6);
}

#[test]
fn work_that_turns_up_late_gets_only_the_time_that_is_left() {
    // Even an endless slice closes 3 ms after it ran dry.
    for (length, expected) in [(None, 1), (Some(NEVER), 2)] {
        let mut queue = backlog(1);
        queue.tick(10.0, length);
        fill(&mut queue, 10.0, 1.0);
        queue.add_many(0, 9);
        assert_eq!(fill(&mut queue, 12.0, 1.0).len(), expected);
    }
}

#[test]
fn a_slice_that_found_nothing_to_run_is_over() {
    let mut queue = framed();
    slice(&mut queue, 0.0, 1.0);
    queue.add_many(0, 1);
    assert_eq!(queue.poll(0.0), None);
    assert_eq!(queue.frame_budget().stats, Stats::default());
}

#[test]
fn a_clock_that_goes_back_ends_the_slice() {
    let mut queue = backlog(9);
    queue.tick(100.0, None);
    queue.poll(100.0).unwrap();
    assert_eq!(queue.poll(50.0), None);
    assert_eq!(queue.frame_budget().stats, Stats { frames: 1, tasks: 1, ..Stats::default() });
}

#[test]
fn stats_total_what_has_run() {
    let mut queue = backlog(4);
    slice(&mut queue, 10.0, 7.0);
    slice(&mut queue, 30.0, 0.25);
    slice(&mut queue, 50.0, 0.25);
    let (last_slice, longest_slice, last_step) = (0.75, 7.0, 0.25);
    let expected = Stats { frames: 2, tasks: 4, overruns: 1, last_slice, longest_slice, last_step };
    assert_eq!(queue.frame_budget().stats, expected);
}

#[test]
fn the_steps_of_a_generator_share_the_budget_and_count_as_one_task() {
    let mut queue = framed();
    let id = queue.add_many(0, 2)[0];
    queue.tick(0.0, None);
    assert_eq!(queue.poll(0.0), Some(start(id)));
    queue.suspend(id);
    assert_eq!(queue.poll(1.5), Some(step(StepKind::Resume, id)));
    queue.suspend(id);
    assert_eq!(queue.poll(3.0), None);
    assert_eq!(queue.frame_budget().stats.tasks, 1);
}

#[test]
fn skipped_time_is_charged_to_neither_the_step_nor_the_slice() {
    let mut queue = backlog(9);
    queue.tick(10.0, None);
    queue.poll(10.0).unwrap();
    queue.poll(10.5).unwrap();
    queue.frame_budget().skip_to(50.5);
    assert_eq!(fill(&mut queue, 51.0, 0.5).len(), 4);
    let stats = queue.frame_budget().stats;
    assert_eq!((stats.overruns, stats.longest_slice), (0, 3.0));
}

#[test]
fn a_slice_that_has_skipped_time_still_winds_down() {
    let mut queue = backlog(99);
    queue.tick(10.0, None);
    queue.poll(10.0).unwrap();
    queue.frame_budget().skip_to(50.0);
    fill(&mut queue, 50.0, 0.125);
    assert_eq!(queue.frame_budget().stats.last_slice, 2.75);
}

#[test]
fn a_slice_that_has_skipped_time_still_starts_only_what_fits() {
    let mut queue = backlog(9);
    queue.tick(10.0, None);
    queue.poll(10.0).unwrap();
    queue.frame_budget().skip_to(50.0);
    assert_eq!(fill(&mut queue, 51.25, 1.25).len(), 1);
}

#[test]
fn skipping_between_steps_does_not_reopen_a_slice() {
    let mut queue = backlog(1);
    slice(&mut queue, 0.0, 0.5);
    queue.add_many(0, 1);
    queue.frame_budget().skip_to(50.0);
    assert_eq!(queue.poll(50.0), None);
}

/// How many tasks each lane runs in a slice of 1 ms tasks.
fn turns(queue: &mut Queue, now: Millis) -> [u32; 3] {
    let before = [0, 1, 2].map(|lane| queue.waiting(lane));
    slice(queue, now, 1.0);
    [0, 1, 2].map(|lane| before[usize::from(lane)] - queue.waiting(lane))
}

fn contended() -> Queue {
    let mut queue = backlog(50);
    queue.add_many(1, 9);
    queue.add_many(2, 9);
    assert_eq!(turns(&mut queue, 100.0), [3, 0, 0]);
    queue
}

#[test]
fn lanes_passed_over_for_a_second_get_one_turn_in_every_slice() {
    assert_eq!(turns(&mut contended(), 1098.5), [3, 0, 0]);
    let mut queue = contended();
    assert_eq!(turns(&mut queue, 1099.0), [1, 1, 1]);
    assert_eq!(turns(&mut queue, 1115.0), [1, 1, 1]);
}

#[test]
fn a_turn_that_is_owed_is_given_even_over_the_budget() {
    let mut queue = contended();
    assert_eq!(slice(&mut queue, 2000.0, 10.0).len(), 3);
}

#[test]
fn an_endless_max_wait_is_strict_priority() {
    let mut queue = contended();
    queue.frame_budget().max_wait = NEVER;
    assert_eq!(turns(&mut queue, 1e9), [3, 0, 0]);
}

#[test]
fn a_turn_of_its_own_ends_a_lanes_wait() {
    let mut queue = backlog(4);
    queue.add_many(1, 9);
    assert_eq!(turns(&mut queue, 0.0), [3, 0, 0]);
    assert_eq!(turns(&mut queue, 900.0), [1, 2, 0]);
    queue.add_many(0, 9);
    assert_eq!(turns(&mut queue, 1500.0), [3, 0, 0]);
}

#[test]
fn an_empty_lane_is_not_waiting() {
    let mut queue = contended();
    while let Some(id) = queue.any_in(1) {
        queue.finish(id);
    }
    assert_eq!(turns(&mut queue, 500.0), [3, 0, 0]);
    queue.add_many(1, 9);
    assert_eq!(turns(&mut queue, 1200.0), [2, 0, 1]);
}

#[test]
fn a_wait_does_not_outlast_the_cancelling_of_every_task() {
    let mut queue = contended();
    while let Some(id) = (0..3).find_map(|lane| queue.any_in(lane)) {
        queue.finish(id);
    }
    (0..3).for_each(|lane| _ = queue.add_many(lane, 9));
    assert_eq!(turns(&mut queue, 5000.0), [3, 0, 0]);
}
