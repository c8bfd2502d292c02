//! When pools let the event loop turn.

use framelane::engine::{Demand, Millis, NEVER, Queue, StepKind, Thread};

use crate::support::{Host, IDLE, pool, step};

const WAITING: Demand = Demand { turn: false, at: -NEVER };

fn pools<const N: usize>() -> [Queue; N] {
    let thread: &Thread = Box::leak(Box::default());
    [(); N].map(|()| {
        let mut queue = pool();
        queue.run_on(Some(thread));
        queue
    })
}

/// Runs tasks of 0.5 ms for as long as it may, and returns the time at which it stopped.
fn run(queue: &mut Queue, mut now: Millis) -> Millis {
    while let Some(step) = queue.next(now) {
        now += 0.5;
        queue.finish(step.subject);
    }
    now
}

#[test]
fn a_pool_stops_after_four_milliseconds_until_the_event_loop_has_turned() {
    let [mut queue] = pools();
    queue.add_many(0, 100);
    assert!(queue.needs_time());
    assert_eq!((run(&mut queue, 100.0), queue.demand()), (104.0, WAITING));
    assert_eq!(run(&mut queue, 900.0), 900.0);
    queue.let_go_of_thread(900.0, true);
    assert_eq!(run(&mut queue, 900.0), 904.0);
}

#[test]
fn time_between_starts_counts_until_the_alarm_has_rung() {
    for (has_rung, starts) in [(false, 0), (true, 1)] {
        let [mut queue] = pools();
        queue.add_many(0, 1);
        queue.drain(100.0);
        assert_eq!(queue.demand().at, 100.0);
        if has_rung {
            queue.let_go_of_thread(101.0, true);
            assert_eq!(queue.demand(), IDLE);
        }
        queue.add_many(0, 1);
        assert_eq!(queue.drain(150.0).len(), starts);
    }
}

#[test]
fn the_steps_of_a_generator_count_too() {
    let [mut queue] = pools();
    let id = queue.add_many(0, 1)[0];
    queue.drain(100.0);
    queue.suspend(id);
    assert_eq!(queue.poll(103.9), Some(step(StepKind::Resume, id)));
    queue.suspend(id);
    assert_eq!((queue.poll(104.0), queue.demand()), (None, WAITING));
}

#[test]
fn a_hold_goes_on_from_one_pool_to_the_next_unless_there_is_a_gap() {
    for (gap, end) in [(0.0, 104.0), (1.0, 104.0), (2.0, 108.0)] {
        let [mut first, mut second] = pools();
        first.add_many(0, 4);
        second.add_many(0, 100);
        let now = run(&mut first, 100.0);
        first.let_go_of_thread(now, false);
        assert_eq!(first.demand(), IDLE);
        assert_eq!(run(&mut second, now + gap), end);
    }
}

#[test]
fn pools_that_wait_divide_the_time_between_them() {
    let mut queues = pools::<4>();
    let mut now = 100.0;
    for queue in &mut queues {
        queue.add_many(0, 100);
        now = run(queue, now);
    }
    assert_eq!(now, 104.0);
    for queue in &mut queues {
        queue.let_go_of_thread(now, true);
        let end = run(queue, now);
        assert_eq!(end - std::mem::replace(&mut now, end), 1.0);
    }
}

#[test]
fn a_thread_adds_up_the_time_that_it_was_frozen_however_often_it_is_told() {
    let thread = Thread::new();
    for (is_frozen, now) in [(false, 1.0), (true, 10.0), (true, 11.0), (false, 50.0), (false, 60.0)]
    {
        thread.set_frozen(is_frozen, now);
    }
    assert_eq!(thread.frozen_for(), 40.0);
}

#[test]
fn each_of_very_many_waiting_pools_gets_a_step() {
    let mut queues = pools::<200>();
    let mut now = 100.0;
    for queue in &mut queues {
        queue.add_many(0, 100);
        now = run(queue, now);
    }
    queues[199].let_go_of_thread(now, true);
    assert_eq!(queues[199].drain(now + 0.1).len(), 1);
}

#[test]
fn starts_come_in_bursts_that_grow_while_they_are_quick() {
    let [mut queue] = pools();
    queue.add_many(0, 100);
    let sizes = [100.0, 100.0, 100.1, 100.2, 100.3, 100.4, 102.0, 102.5].map(|now| {
        let started = std::iter::from_fn(|| queue.poll(now)).count();
        assert!(queue.take_linger());
        started
    });
    assert_eq!(sizes, [1, 2, 4, 8, 16, 16, 1, 2]);
}
