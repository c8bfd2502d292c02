//! How many calls are sent to wait in a worker, and in what order.

use framelane::engine::{Constraints, Millis, Queue, TaskId};

use crate::support::{Host, WorkerHost, start, timed};

fn sent_after(timings: &[(u32, Millis)]) -> usize {
    let mut queue = timed(1, timings);
    queue.add_many(0, 2000);
    queue.drain(0.0).len()
}

/// Runs calls of 2 ms for a while, with each report read after `delay`. Returns how many are sent at once.
fn sent_when_answered_after(queue: &mut Queue, from: Millis, delay: Millis) -> usize {
    for round in 0..1500 {
        let now = from + f64::from(round) * 100.0;
        let id = queue.enroll(0).unwrap();
        queue.drain(now);
        queue.finish(id);
        // The worker's clock has another origin, and some reports are read at once.
        let read = now + 2.0 + if round % 8 == 0 { 0.0 } else { delay };
        queue.tell_of_worker(0, |workers| workers.report(0, 1, 2.0, now - 777.0, read));
    }
    let ids = queue.add_many(0, 100);
    let sent = queue.drain(from + 150_000.0).len();
    ids.into_iter().for_each(|id| queue.finish(id));
    sent
}

/// One worker with a full feed of 5 ms calls of the lowest priority, and more in line.
fn fed() -> (Queue, Vec<TaskId>) {
    let mut queue = timed(1, &[(10, 49.0)]);
    queue.add_many(2, 50);
    let sent = queue.drain(0.0).iter().map(|step| step.subject).collect();
    (queue, sent)
}

fn follows(queue: &Queue) -> Option<TaskId> {
    queue.workers().unwrap().follows()
}

#[test]
fn nothing_waits_behind_a_handler_that_is_slow_or_has_not_been_timed() {
    assert_eq!(sent_after(&[]), 1);
    assert_eq!(sent_after(&[(1, 18.0)]), 1);
    assert_eq!(sent_after(&[(64, 0.0), (1, 500.0), (1, 500.0)]), 1);
}

#[test]
fn at_first_more_than_a_frame_of_work_is_sent_and_never_more_than_1024_calls() {
    assert_eq!(sent_after(&[(1, 10.0)]), 3);
    assert_eq!(sent_after(&[(20, 29.0)]), 14);
    assert_eq!(sent_after(&[(1000, 0.0)]), 1024);
}

#[test]
fn one_call_that_a_coarse_clock_missed_does_not_make_a_handler_free() {
    assert_eq!(sent_after(&[(1, 0.0)]), 22);
}

#[test]
fn a_handler_whose_first_call_was_slow_is_soon_sent_ahead() {
    assert!(sent_after(&[(1, 2000.0), (1, 1.0), (1, 1.0), (1, 1.0), (1, 1.0)]) > 1);
}

#[test]
fn the_feed_follows_the_time_that_the_page_takes_to_answer() {
    let mut queue = timed(1, &[]);
    let delays = [(0.0, 0.0), (1e6, 14.0), (2e6, 400.0), (3e6, 0.0)];
    let sent = delays.map(|(from, delay)| sent_when_answered_after(&mut queue, from, delay));
    assert_eq!(sent, [3, 13, 26, 3]);
}

#[test]
fn a_worker_is_topped_up_as_its_calls_end() {
    let (mut queue, sent) = fed();
    queue.finish(sent[0]);
    assert_eq!((queue.drain(0.0).len(), follows(&queue)), (1, None));
}

#[test]
fn urgent_calls_pass_all_but_the_first_and_keep_their_own_order() {
    let (mut queue, sent) = fed();
    let mut last = sent[0];
    for id in queue.add_many(0, 3) {
        assert_eq!((queue.poll(0.0), follows(&queue)), (Some(start(id)), Some(last)));
        last = id;
    }
}

#[test]
fn ever_better_ranks_do_not_pile_up_in_a_worker() {
    let (mut queue, _) = fed();
    let mut sent = 0;
    for rank in 1..100 {
        let constraints = Constraints { rank: -f64::from(rank), ..Constraints::NONE };
        queue.enroll_with(2, constraints.into()).unwrap();
        sent += queue.drain(0.0).len();
    }
    assert!((1..9).contains(&sent), "{sent}");
    let critical = queue.enroll(0).unwrap();
    assert_eq!(queue.drain(0.0), [start(critical)]);
}

#[test]
fn a_call_that_came_alone_keeps_no_journal_and_so_is_not_followed() {
    let mut queue = timed(1, &[(64, 0.0)]);
    queue.enroll(0).unwrap();
    queue.drain(0.0);
    assert!(!queue.workers().unwrap().is_watched(0));
    queue.enroll(0).unwrap();
    assert_eq!(queue.drain(0.0), []);
}

#[test]
fn large_arguments_are_sent_a_few_at_a_time_up_to_a_bound() {
    let mut queue = timed(1, &[(1000, 0.0)]);
    (0..50).for_each(|_| _ = queue.add(Constraints { size: 500, ..Constraints::NONE }));
    assert_eq!([(); 6].map(|()| queue.drain(0.0).len()), [4, 4, 4, 0, 0, 0]);
}

#[test]
fn only_the_handlers_that_ran_learn_from_a_report() {
    let mut queue = timed(1, &[(1000, 0.0)]);
    for handler in [1, 63, 64, 255] {
        let of_handler = Constraints { handler, ..Constraints::NONE };
        let ids = [(); 2].map(|()| queue.add(of_handler.clone()));
        assert_eq!(queue.drain(0.0), [start(ids[0])]);
        queue.finish(ids[0]);
        queue.tell_of_worker(0, |workers| workers.report(0, 1, 10.0, 0.0, 0.0));
        let third = queue.add(of_handler);
        assert_eq!(queue.drain(0.0), [start(ids[1]), start(third)]);
        [ids[1], third].into_iter().for_each(|id| queue.put_back(id));
        [ids[1], third].into_iter().for_each(|id| queue.finish(id));
    }
    queue.add_many(0, 2000);
    assert_eq!(queue.drain(0.0).len(), 1024);
}

#[test]
fn workers_are_fed_evenly() {
    let mut queue = timed(4, &[(64, 0.0)]);
    queue.add_many(0, 20);
    queue.add_many(1, 20);
    let mut loads = [0; 4];
    for step in queue.drain(0.0) {
        loads[usize::from(queue.worker_of(step.subject))] += 1;
    }
    assert_eq!(loads, [10; 4]);
}
