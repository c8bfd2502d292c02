//! How many calls share a message to a worker.

use framelane::engine::{Constraints, Millis};

use crate::support::{Host, start, timed};

fn batch_after(timings: &[(u32, Millis)]) -> usize {
    let mut queue = timed(1, timings);
    queue.add_many(0, 1000);
    queue.drain(0.0).len()
}

#[test]
fn a_handler_that_is_slow_or_has_not_been_timed_goes_alone() {
    assert_eq!(batch_after(&[]), 1);
    assert_eq!(batch_after(&[(1, 0.6)]), 1);
    assert_eq!(batch_after(&[(64, 0.0), (64, 500.0)]), 1);
}

#[test]
fn a_batch_takes_about_a_millisecond() {
    assert_eq!(batch_after(&[(1, 0.5)]), 2);
    assert_eq!(batch_after(&[(64, 2.0)]), 32);
    assert_eq!(batch_after(&[(129, 1.0)]), 129);
}

#[test]
fn batches_grow_fourfold_up_to_256() {
    assert_eq!(
        [1, 4, 16, 64, 256].map(|calls| batch_after(&[(calls, 0.0)])),
        [4, 16, 64, 256, 256]
    );
}

#[test]
fn one_slow_call_shrinks_only_the_next_batch() {
    assert_eq!(batch_after(&[(64, 0.0), (20, 50.0), (1, 0.0)]), 256);
    assert_eq!(batch_after(&[(64, 0.0), (20, 50.0), (1, 50.0), (1, 0.0)]), 4);
}

#[test]
fn a_batch_that_has_grown_only_a_little_forgets_its_former_size() {
    assert_eq!(batch_after(&[(64, 0.0), (20, 50.0), (2, 1.0), (2, 0.0)]), 8);
}

#[test]
fn a_small_quick_batch_does_not_shrink_the_next() {
    assert_eq!(batch_after(&[(16, 0.0), (1, 0.0)]), 64);
}

#[test]
fn some_tasks_have_a_message_to_themselves() {
    let loners = [
        Constraints { alone: true, ..Constraints::NONE },
        Constraints { timeout: 100.0, ..Constraints::NONE },
        Constraints { handler: u8::MAX, ..Constraints::NONE },
    ];
    for constraints in loners {
        let mut queue = timed(1, &[(64, 0.0)]);
        queue.add_many(0, 3);
        queue.add(constraints);
        queue.add_many(0, 2);
        for expected in [3, 1, 2] {
            let batch = queue.drain(0.0);
            assert_eq!(batch.len(), expected);
            batch.iter().for_each(|step| queue.finish(step.subject));
        }
    }
}

#[test]
fn a_worker_gets_nothing_more_until_its_whole_batch_is_done() {
    let mut queue = timed(1, &[(64, 0.0)]);
    let ids = queue.add_many(0, 2);
    let held = queue.add(Constraints { held: true, ..Constraints::NONE });
    assert_eq!(queue.drain(0.0).len(), 2);
    queue.set_held(held, false);
    queue.finish(ids[0]);
    assert_eq!(queue.drain(0.0), []);
    queue.finish(ids[1]);
    assert_eq!(queue.drain(0.0).len(), 1);
}

#[test]
fn a_worker_that_has_spoken_gets_nothing_more_until_it_ends_its_batch() {
    let mut queue = timed(1, &[]);
    let [first, second] =
        [0; 2].map(|_| queue.add(Constraints { group: Some(0), ..Constraints::NONE }));
    assert_eq!(queue.drain(0.0), [start(first)]);
    queue.worker_heard(0);
    queue.finish(first);
    assert_eq!(queue.drain(0.0), []);
    queue.batch_ended(0, 1, 0.0);
    assert!(queue.demand().turn);
    assert_eq!(queue.drain(0.0), [start(second)]);
}

#[test]
fn only_the_handlers_that_ran_in_a_batch_learn_from_it() {
    let mut queue = timed(1, &[(64, 0.0)]);
    let slow = queue.add(Constraints { handler: 1, ..Constraints::NONE });
    queue.drain(0.0);
    queue.finish(slow);
    queue.batch_ended(0, 1, 50.0);
    queue.add_many(0, 1000);
    assert_eq!(queue.drain(0.0).len(), 256);
}

#[test]
fn every_handler_in_a_batch_learns_from_it() {
    let handlers = [0, 1, 63, 64, 255];
    let of = |handler| Constraints { handler, ..Constraints::NONE };
    let mut queue = timed(1, &[]);
    let mut run = |handlers: &[u8], calls, elapsed| {
        let ids: Vec<_> = handlers.iter().map(|&handler| queue.add(of(handler))).collect();
        let sent = queue.drain(0.0).len();
        ids.into_iter().for_each(|id| queue.finish(id));
        queue.batch_ended(0, calls, elapsed);
        sent
    };
    assert_eq!(handlers.map(|handler| run(&[handler], 64, 0.0)), [1; 5]);
    assert_eq!(run(&handlers, 5, 50.0), 5);
    assert_eq!(handlers.map(|handler| run(&[handler; 2], 1, 50.0)), [1; 5]);
}

#[test]
fn tasks_that_end_before_they_are_sent_free_their_worker_at_once() {
    let mut queue = timed(1, &[]);
    for id in queue.add_many(0, 5) {
        assert_eq!(queue.poll(0.0), Some(start(id)));
        queue.finish(id);
    }
}

#[test]
fn no_worker_takes_more_than_its_fair_part() {
    let mut queue = timed(4, &[(64, 0.0)]);
    queue.add_many(0, 20);
    queue.add_many(1, 20);
    let mut loads = [0; 4];
    for step in queue.drain(0.0) {
        loads[usize::from(queue.worker_of(step.subject))] += 1;
    }
    assert_eq!(loads, [10; 4]);
}
