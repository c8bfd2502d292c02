//! Starting workers, choosing among them, and giving up on those that fail.

use framelane::engine::StepKind::{Refused, Spawn, StartTimedOut, TimedOut};
use framelane::engine::gate::workers::Workers;
use framelane::engine::{Constraints, Demand, Millis, NEVER, Queue};

use crate::support::{
    Host, IDLE, START_TIMEOUT, WorkerHost, pool, start, step, timed, worker_pool,
};

fn bound_to(affinity: u32) -> Constraints {
    Constraints { group: Some(affinity), ..Constraints::NONE }
}

/// Fails every start until the waiting task is refused, and returns when each was tried.
fn fail_starts(queue: &mut Queue, now: Millis) -> Vec<Millis> {
    let id = queue.enroll(0).unwrap();
    let (mut now, mut tried) = (now, Vec::new());
    loop {
        let next;
        (now, next) =
            queue.poll(now).map(|step| (now, step)).or_else(|| queue.wait_for_step()).unwrap();
        if next == step(Refused, id) {
            queue.finish(id);
            return tried;
        }
        assert_eq!(next.kind, Spawn);
        tried.push(now);
        queue.lose(next.subject as u8, now);
    }
}

#[test]
fn the_size_is_as_given_or_one_less_than_the_cores_and_within_bounds() {
    let cases = [(Some(3), 8, 3), (None, 8, 7), (None, 1, 1), (None, 0, 1), (Some(999), 8, 256)];
    for (size, cores, expected) in cases {
        let mut queue = pool();
        queue.install(Box::new(Workers::new(size, cores, START_TIMEOUT)));
        queue.add_many(0, 300);
        assert_eq!(queue.drain(0.0), Vec::from_iter((0..expected).map(|n| step(Spawn, n))));
    }
}

#[test]
fn no_more_workers_start_than_there_are_tasks_for() {
    let mut queue = worker_pool(4);
    assert_eq!(queue.drain(0.0), []);
    queue.add_many(0, 2);
    assert_eq!(queue.drain(0.0), [step(Spawn, 0), step(Spawn, 1)]);
}

#[test]
fn a_task_goes_to_whichever_worker_is_ready_first() {
    let mut queue = worker_pool(2);
    let ids = queue.add_many(0, 2);
    queue.drain(0.0);
    queue.ready(1);
    assert!(queue.demand().turn);
    assert_eq!(queue.drain(1.0), [start(ids[0])]);
    assert_eq!(queue.worker_of(ids[0]), 1);
}

#[test]
fn a_free_worker_is_used_before_another_is_started() {
    let mut queue = worker_pool(2);
    let first = queue.enroll(0).unwrap();
    queue.drain(0.0);
    queue.ready(0);
    queue.drain(0.0);
    queue.finish(first);
    let ids = queue.add_many(0, 2);
    assert_eq!(queue.drain(0.0), [start(ids[0]), step(Spawn, 1)]);
}

#[test]
fn a_task_waits_for_the_worker_of_its_affinity_and_lets_others_pass() {
    let mut queue = worker_pool(3);
    let [first, second, other] = [2, 5, 1].map(|affinity| queue.add(bound_to(affinity)));
    assert_eq!(queue.drain(0.0), [step(Spawn, 2), step(Spawn, 1)]);
    queue.ready(1);
    queue.ready(2);
    assert_eq!(queue.drain(0.0), [start(first), start(other)]);
    queue.finish(other);
    assert_eq!(queue.drain(0.0), []);
    queue.finish(first);
    assert_eq!(queue.drain(0.0), [start(second)]);
    assert_eq!(queue.worker_of(second), 2);
}

#[test]
fn a_task_that_is_put_back_keeps_its_place_and_loses_its_deadline() {
    let mut queue = worker_pool(1);
    let first = queue.add(Constraints { timeout: 10.0, ..Constraints::NONE });
    queue.enroll(0).unwrap();
    queue.drain(0.0);
    queue.ready(0);
    queue.drain(0.0);
    queue.put_back(first);
    assert_eq!((queue.waiting(0), queue.running(0)), (2, 0));
    assert_eq!(queue.demand().at, NEVER);
    assert_eq!(queue.drain(20.0), [start(first)]);
}

#[test]
fn a_timeout_counts_from_the_real_start_and_waits_for_an_answer_to_be_read() {
    let mut queue = timed(1, &[]);
    let id = queue.add(Constraints { timeout: 10.0, ..Constraints::NONE });
    queue.drain(0.0);
    queue.restart_timeout(id, 50.0);
    assert_eq!(queue.demand().at, 60.0);
    assert_eq!([500.0, 600.0, 700.0].map(|now| queue.drain(now)), [[], [], []]);
    assert_eq!(queue.wait_for_step(), Some((702.0, step(TimedOut, id))));
}

#[test]
fn a_call_that_an_idle_worker_never_starts_times_out_in_the_end() {
    let mut queue = timed(1, &[]);
    let id = queue.add(Constraints { timeout: 10.0, ..Constraints::NONE });
    queue.drain(0.0);
    assert_eq!(queue.wait_for_step(), Some((START_TIMEOUT + 12.0, step(TimedOut, id))));
}

#[test]
fn a_worker_that_is_never_ready_times_out() {
    let mut queue = worker_pool(2);
    for now in [5.0, 7.0] {
        queue.enroll(0).unwrap();
        queue.drain(now);
    }
    assert_eq!(queue.demand(), Demand { turn: false, at: 1005.0 });
    queue.ready(0);
    queue.drain(8.0);
    assert_eq!(queue.wait_for_step(), Some((1009.0, step(StartTimedOut, 1))));
}

#[test]
fn a_worker_that_was_ready_while_the_host_was_busy_is_kept() {
    let mut queue = worker_pool(1);
    let id = queue.enroll(0).unwrap();
    queue.drain(0.0);
    assert_eq!(queue.ring(9000.0), []);
    queue.ready(0);
    assert_eq!(queue.ring(9001.0), [start(id)]);
}

#[test]
fn a_starting_worker_sets_no_alarm_for_an_empty_queue() {
    let mut queue = worker_pool(1);
    let id = queue.enroll(0).unwrap();
    queue.drain(0.0);
    queue.finish(id);
    assert_eq!(queue.demand(), IDLE);
}

#[test]
fn tasks_are_refused_only_once_three_rounds_of_starts_have_failed() {
    let mut queue = worker_pool(1);
    assert_eq!(fail_starts(&mut queue, 0.0), [0.0, 100.0, 500.0]);
}

#[test]
fn workers_that_fail_together_are_one_round() {
    let mut queue = worker_pool(2);
    queue.add_many(0, 2);
    queue.drain(0.0);
    for now in [1.0, 101.0] {
        (0..2).for_each(|number| queue.lose(number, now));
        assert_eq!(queue.drain(now), []);
        let again = queue.demand().at;
        assert_eq!(queue.drain(again), [step(Spawn, 0), step(Spawn, 1)]);
    }
}

#[test]
fn no_start_is_tried_for_thirty_seconds_after_that() {
    let mut queue = worker_pool(1);
    fail_starts(&mut queue, 0.0);
    let tried = [501.0, 30_499.9, 30_500.0, 30_501.0].map(|now| fail_starts(&mut queue, now).len());
    assert_eq!(tried, [0, 0, 1, 0]);
}

#[test]
fn a_worker_lost_before_it_has_run_anything_is_a_failed_start() {
    let mut queue = worker_pool(1);
    let id = queue.enroll(0).unwrap();
    queue.drain(0.0);
    queue.ready(0);
    queue.drain(0.0);
    queue.put_back(id);
    queue.lose(0, 0.0);
    assert_eq!(queue.wait_for_step(), Some((100.0, step(Spawn, 0))));
}

#[test]
fn a_sound_worker_is_replaced_at_once_though_others_have_used_up_the_rounds() {
    let mut queue = worker_pool(2);
    let ids = queue.add_many(0, 9);
    queue.drain(0.0);
    queue.ready(0);
    queue.drain(0.0);
    queue.finish(ids[0]);
    queue.drain(0.0);
    for now in [0.0, 100.0, 500.0] {
        queue.drain(now);
        queue.lose(1, now);
    }
    assert_eq!(queue.drain(9000.0), []);
    queue.finish(ids[1]);
    queue.lose(0, 9000.0);
    assert_eq!(queue.drain(9000.0), [step(Spawn, 0), step(Spawn, 1)]);
}
