//! Back-off between attempts.

use framelane::engine::{Constraints, Jitter, Millis, NEVER, Queue, Retry, TaskId};

use crate::support::{GRACE, Host, IDLE, start};

fn failing(retry: Retry, seed: u64) -> (Queue, TaskId) {
    let mut queue = Queue::pooled(1, seed, GRACE);
    let id = queue.add(Constraints { retry: Some(retry.into()), ..Constraints::NONE });
    queue.drain(0.0);
    (queue, id)
}

/// The waits of a task that fails every attempt at once.
fn waits(retry: Retry, seed: u64) -> Vec<Millis> {
    let (mut queue, mut id) = failing(retry, seed);
    let (mut now, mut waits) = (0.0, Vec::new());
    while let Some(next) = queue.retry(id) {
        queue.finish(std::mem::replace(&mut id, next));
        assert!(queue.back_off(id, now, None) < NEVER);
        let at = queue.demand().at;
        assert_eq!(queue.drain(at), [start(id)]);
        waits.push(at - std::mem::replace(&mut now, at));
        assert!(waits.len() < 100, "the retries do not end");
    }
    waits
}

fn jittered(jitter: Jitter) -> Vec<Vec<Millis>> {
    let retry = Retry::new(6, Some(100.0), Some(1000.0), None, jitter);
    (0..500).map(|seed| waits(retry.clone(), seed)).collect()
}

/// The values stay between the bounds, and come near both.
#[track_caller]
fn assert_spans(values: impl Iterator<Item = f64>, least: f64, most: f64) {
    let (low, high) = values.fold((NEVER, -NEVER), |(low, high), v| (v.min(low), v.max(high)));
    let near = -1e-6..(most - least) * 0.03;
    assert!(near.contains(&(low - least)) && near.contains(&(most - high)), "{low} to {high}");
}

const BACK_OFFS: [Millis; 5] = [100.0, 200.0, 400.0, 800.0, 1000.0];

#[test]
fn by_default_waits_double_from_100_ms_up_to_30_s() {
    let waits = waits(Retry::new(12, None, None, None, Jitter::None), 0);
    assert_eq!(waits[..3], [100.0, 200.0, 400.0]);
    assert_eq!(waits[8..], [25_600.0, 30_000.0, 30_000.0]);
}

#[test]
fn waits_grow_by_the_factor_up_to_the_cap() {
    let retry = Retry::new(5, Some(10.0), Some(100.0), Some(3.0), Jitter::None);
    assert_eq!(waits(retry, 0), [10.0, 30.0, 90.0, 100.0]);
}

#[test]
fn the_default_cap_does_not_cut_a_longer_least_delay() {
    assert_eq!(waits(Retry::new(3, Some(60_000.0), None, None, Jitter::None), 0), [60_000.0; 2]);
}

#[test]
fn attempts_count_the_first() {
    for (attempts, retries) in [(0, 0), (1, 0), (2, 1)] {
        assert_eq!(waits(Retry::new(attempts, None, None, None, Jitter::Full), 0).len(), retries);
    }
}

#[test]
fn full_jitter_waits_anywhere_up_to_the_back_off() {
    let runs = jittered(Jitter::Full);
    for (index, back_off) in BACK_OFFS.into_iter().enumerate() {
        assert_spans(runs.iter().map(|waits| waits[index]), 0.0, back_off);
    }
}

#[test]
fn equal_jitter_waits_in_the_upper_half_of_the_back_off() {
    let runs = jittered(Jitter::Equal);
    for (index, back_off) in BACK_OFFS.into_iter().enumerate() {
        assert_spans(runs.iter().map(|waits| waits[index]), back_off / 2.0, back_off);
    }
}

#[test]
fn decorrelated_jitter_waits_up_to_three_times_the_last_wait() {
    let runs = jittered(Jitter::Decorrelated);
    assert_spans(runs.iter().map(|waits| waits[0]), 100.0, 300.0);
    assert_spans(runs.iter().map(|waits| (waits[1] - 100.0) / (3.0 * waits[0] - 100.0)), 0.0, 1.0);
    assert_spans(runs.iter().map(|waits| waits[4]), 100.0, 1000.0);
}

#[test]
fn a_wait_that_is_given_replaces_the_back_off_unless_it_is_nan() {
    for (wait, at) in [(5000.0, 5010.0), (0.0, 10.0), (f64::NAN, 110.0)] {
        let (mut queue, id) = failing(Retry::new(2, None, Some(200.0), None, Jitter::None), 0);
        let next = queue.retry(id).unwrap();
        assert!(queue.back_off(next, 10.0, Some(wait)) < NEVER);
        assert_eq!(queue.demand().at, at);
    }
}

#[test]
fn an_endless_wait_gives_up() {
    let (mut queue, id) = failing(Retry::new(2, None, None, None, Jitter::None), 0);
    let next = queue.retry(id).unwrap();
    assert_eq!(queue.back_off(next, 0.0, Some(NEVER)), NEVER);
}

#[test]
fn a_retry_sleeps_without_a_deadline_until_it_is_told_to_back_off() {
    let (mut queue, id) = failing(Retry::new(2, None, None, None, Jitter::None), 0);
    let next = queue.retry(id).unwrap();
    queue.finish(id);
    assert_eq!((queue.drain(1e9), queue.demand(), queue.waiting(0)), (vec![], IDLE, 1));
    queue.back_off(next, 1e9, None);
    assert_eq!(queue.drain(1e9 + 100.0), [start(next)]);
}
