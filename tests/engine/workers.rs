//! Starting workers, choosing among them, and giving up on those that fail.

use framelane::engine::StepKind::{Refused, Spawn, StartTimedOut};
use framelane::engine::gate::workers::Workers;
use framelane::engine::{Constraints, Demand, Millis, Queue};

use crate::support::{Host, IDLE, START_TIMEOUT, pool, start, step, worker_pool};

fn bound_to(affinity: u32) -> Constraints {
    Constraints { group: Some(affinity), ..Constraints::NONE }
}

/// Enrols a task whose worker fails to start, and sees it refused. Says if a start was tried.
fn fail_round(queue: &mut Queue, now: Millis) -> bool {
    let id = queue.enroll(0).unwrap();
    let tried = queue.poll(now) == Some(step(Spawn, 0));
    if tried {
        queue.worker_lost(0, now);
    }
    assert_eq!(queue.poll(now), Some(step(Refused, id)));
    queue.finish(id);
    assert_eq!(queue.drain(now), []);
    tried
}

/// Sees one task through a new worker, which is then lost.
fn succeed(queue: &mut Queue, now: Millis) {
    let id = queue.enroll(0).unwrap();
    assert_eq!(queue.drain(now), [step(Spawn, 0)]);
    queue.worker_ready(0);
    assert_eq!(queue.drain(now), [start(id)]);
    queue.finish(id);
    queue.worker_lost(0, now);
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
    queue.worker_ready(1);
    assert!(queue.demand().turn);
    assert_eq!(queue.drain(1.0), [start(ids[0])]);
    assert_eq!(queue.worker_of(ids[0]), 1);
}

#[test]
fn a_free_worker_is_used_before_another_is_started() {
    let mut queue = worker_pool(2);
    let first = queue.enroll(0).unwrap();
    queue.drain(0.0);
    queue.worker_ready(0);
    queue.drain(0.0);
    queue.finish(first);
    let ids = queue.add_many(0, 2);
    assert_eq!(queue.drain(0.0), [start(ids[0]), step(Spawn, 1)]);
}

#[test]
fn only_one_task_for_any_free_worker_can_do_without_the_time() {
    let needs_time = |constraints: &[Constraints]| {
        let mut queue = worker_pool(2);
        let first = queue.enroll(0).unwrap();
        assert!(queue.needs_time());
        queue.drain(0.0);
        queue.finish(first);
        assert!(queue.needs_time());
        queue.worker_ready(0);
        constraints.iter().for_each(|constraints| _ = queue.add(constraints.clone()));
        queue.needs_time()
    };
    assert!(!needs_time(&[]) && !needs_time(&[Constraints::NONE]));
    assert!(needs_time(&[Constraints::NONE, Constraints::NONE]) && needs_time(&[bound_to(1)]));
}

#[test]
fn a_task_waits_for_the_worker_of_its_affinity_and_lets_others_pass() {
    let mut queue = worker_pool(3);
    let [first, second, other] = [2, 5, 1].map(|affinity| queue.add(bound_to(affinity)));
    assert_eq!(queue.drain(0.0), [step(Spawn, 2), step(Spawn, 1)]);
    queue.worker_ready(1);
    queue.worker_ready(2);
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
    queue.worker_ready(0);
    queue.drain(0.0);
    queue.put_back(first);
    assert_eq!((queue.waiting(0), queue.running(0)), (2, 0));
    assert_eq!(queue.drain(20.0), [start(first)]);
    assert_eq!(queue.demand().at, 30.0);
}

#[test]
fn a_worker_that_is_never_ready_times_out() {
    let mut queue = worker_pool(2);
    for now in [5.0, 7.0] {
        queue.enroll(0).unwrap();
        queue.drain(now);
    }
    assert_eq!(queue.demand(), Demand { turn: false, at: 1005.0 });
    queue.worker_ready(0);
    queue.drain(8.0);
    assert_eq!(queue.drain(1006.9), []);
    assert_eq!(queue.poll(1007.0), Some(step(StartTimedOut, 1)));
}

#[test]
fn workers_that_started_together_time_out_one_by_one() {
    let mut queue = worker_pool(2);
    queue.add_many(0, 2);
    queue.drain(0.0);
    for worker in 0..2 {
        assert_eq!(queue.poll(START_TIMEOUT), Some(step(StartTimedOut, worker.into())));
        queue.worker_lost(worker, START_TIMEOUT);
    }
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
fn tasks_are_refused_only_once_every_start_has_failed() {
    let mut queue = worker_pool(2);
    let ids = queue.add_many(0, 3);
    queue.drain(0.0);
    queue.worker_lost(0, 1.0);
    assert_eq!(queue.drain(1.0), []);
    queue.worker_lost(1, 2.0);
    for id in ids {
        assert_eq!(queue.poll(2.0), Some(step(Refused, id)));
        queue.finish(id);
    }
    queue.drain(2.0);
    // Two workers that fail together are one round.
    assert_eq!([3.0; 3].map(|now| fail_round(&mut queue, now)), [true, true, false]);
}

#[test]
fn a_worker_lost_before_it_has_run_anything_is_a_failed_start() {
    let mut queue = worker_pool(1);
    let id = queue.enroll(0).unwrap();
    queue.drain(0.0);
    queue.worker_ready(0);
    queue.drain(0.0);
    queue.put_back(id);
    queue.worker_lost(0, 0.0);
    assert_eq!(queue.poll(0.0), Some(step(Refused, id)));
}

#[test]
fn a_start_that_fails_while_nothing_waits_does_not_doom_the_next_task() {
    let mut queue = worker_pool(1);
    let cancelled = queue.enroll(0).unwrap();
    queue.drain(0.0);
    queue.finish(cancelled);
    queue.worker_lost(0, 1.0);
    if queue.demand().turn {
        queue.drain(1.0);
    }
    queue.enroll(0).unwrap();
    assert_eq!(queue.poll(3_600_000.0), Some(step(Spawn, 0)));
}

#[test]
fn three_failed_rounds_stop_starts_for_thirty_seconds() {
    let mut queue = worker_pool(1);
    let tried = [0.0, 1.0, 2.0, 3.0, 30_001.9, 30_002.0, 30_003.0];
    let tried = tried.map(|now| fail_round(&mut queue, now));
    assert_eq!(tried, [true, true, true, false, false, true, false]);
}

#[test]
fn a_task_that_runs_clears_the_record_of_failures() {
    let mut queue = worker_pool(1);
    for _ in 0..3 {
        assert!(fail_round(&mut queue, 0.0) && fail_round(&mut queue, 0.0));
        succeed(&mut queue, 0.0);
    }
}

#[test]
fn a_sound_worker_is_replaced_however_often_it_is_lost() {
    let mut queue = worker_pool(1);
    (0..9).for_each(|_| succeed(&mut queue, 0.0));
}
