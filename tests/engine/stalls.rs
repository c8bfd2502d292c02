//! Telling when a worker is stuck in one call, with others waiting.

use framelane::engine::StepKind::{GraceOver, Stalled};
use framelane::engine::{NEVER, Queue, TaskId};

use crate::support::{GRACE, Host, WorkerHost, start, step, timed};

/// One worker that has been sent `calls` at time 0.
fn sent(calls: usize) -> (Queue, Vec<TaskId>) {
    let mut queue = timed(1, &[(64, 0.0)]);
    let ids = queue.add_many(0, calls);
    assert_eq!(queue.drain(0.0).len(), calls);
    (queue, ids)
}

#[test]
fn a_worker_that_speaks_and_then_falls_silent_has_stalled_once() {
    let (mut queue, _) = sent(2);
    queue.hear(0);
    assert_eq!(queue.wait_for_step(), Some((50.0, step(Stalled, 0))));
    assert_eq!(queue.wait_for_step(), None);
}

#[test]
fn each_word_from_the_worker_starts_the_count_again() {
    let (mut queue, _) = sent(2);
    for now in [10.0, 20.0, 30.0, 40.0] {
        queue.hear(0);
        assert_eq!(queue.ring(now), []);
    }
    assert_eq!(queue.wait_for_step(), Some((80.0, step(Stalled, 0))));
    queue.hear(0);
    assert_eq!(queue.wait_for_step(), Some((130.0, step(Stalled, 0))));
}

#[test]
fn a_worker_that_has_not_begun_has_not_stalled_until_it_does() {
    let (mut queue, _) = sent(2);
    assert_eq!(queue.wait_for_step(), None);
    queue.hear(0);
    assert_eq!(queue.wait_for_step(), Some((1050.0, step(Stalled, 0))));
}

#[test]
fn time_in_which_the_host_was_not_listening_is_no_silence() {
    let (mut queue, _) = sent(2);
    queue.hear(0);
    assert_eq!([100.0, 200.0, 300.0].map(|now| queue.drain(now)), [[], [], []]);
    assert_eq!([400.0, 401.0, 409.0, 410.0].map(|now| queue.ring(now)), [[], [], [], []]);
    assert_eq!(queue.wait_for_step(), Some((440.0, step(Stalled, 0))));
}

#[test]
fn a_call_that_holds_up_no_other_is_not_watched() {
    assert_eq!(sent(1).0.demand().at, NEVER);

    let (mut queue, ids) = sent(2);
    queue.hear(0);
    queue.finish(ids[0]);
    assert_eq!(queue.demand().at, NEVER);
    assert_eq!([10.0, 20.0, 30.0].map(|now| queue.ring(now)), [[], [], []]);
}

#[test]
fn the_silence_of_one_run_does_not_count_against_the_next() {
    let (mut queue, ids) = sent(2);
    queue.hear(0);
    assert_eq!([10.0, 20.0].map(|now| queue.ring(now)), [[], []]);
    ids.into_iter().for_each(|id| queue.finish(id));
    let next = queue.add_many(0, 2);
    assert_eq!(queue.drain(25.0), [start(next[0]), start(next[1])]);
    assert_eq!(queue.wait_for_step(), None);
}

#[test]
fn a_grace_lasts_until_the_other_calls_have_been_taken_back() {
    let (mut queue, ids) = sent(2);
    queue.abandon(ids[0], -GRACE);
    assert_eq!(queue.drain(0.0), []);
    queue.hear(0);
    assert_eq!(queue.wait_for_step(), Some((50.0, step(Stalled, 0))));
    queue.put_back(ids[1]);
    assert_eq!(queue.wait_for_step(), Some((62.0, step(GraceOver, ids[0]))));
}

#[test]
fn a_worker_that_never_begins_is_spared_for_a_second_at_most() {
    let (mut queue, ids) = sent(2);
    queue.abandon(ids[0], 0.0);
    assert_eq!(queue.wait_for_step(), Some((1002.0, step(GraceOver, ids[0]))));
}

#[test]
fn a_worker_that_has_been_silent_is_sent_nothing_to_wait_behind_it() {
    let (mut queue, _) = sent(2);
    assert_eq!([10.0, 20.0, 30.0].map(|now| queue.ring(now)), [[], [], []]);
    let id = queue.enroll(0).unwrap();
    assert_eq!(queue.drain(30.0), []);
    queue.hear(0);
    assert_eq!(queue.drain(30.0), [start(id)]);
}

#[test]
fn a_worker_whose_calls_were_taken_back_gets_none_until_it_knows() {
    let (mut queue, ids) = sent(2);
    queue.tell_of_worker(0, |workers| workers.take_back(0, false));
    queue.put_back(ids[1]);
    queue.finish(ids[0]);
    assert_eq!(queue.drain(0.0), []);
    queue.tell_of_worker(0, |workers| workers.take_back(0, true));
    assert_eq!(queue.drain(0.0), [start(ids[1])]);
}
