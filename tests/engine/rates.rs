//! Rolling windows over starts.

use framelane::engine::gate::rates::{Rate, Rates};
use framelane::engine::{Constraints, Demand, EnrollError, Millis, Queue, StepKind};

use crate::model::earliest_start;
use crate::support::{Host, IDLE, for_seeds, pool, start, step};

fn limited(rates: &[Rate]) -> Queue {
    let mut queue = pool();
    queue.gate::<Rates>().rates = rates.to_vec();
    queue
}

fn count(limit: f64, per: Millis) -> Rate {
    Rate { limit, per, weighted: false }
}

fn tokens(limit: f64, per: Millis) -> Rate {
    Rate { limit, per, weighted: true }
}

fn weighing(weight: f64) -> Constraints {
    Constraints { weight, ..Constraints::NONE }
}

/// When each job starts, if the queue is polled only when it asks to be.
fn start_times(rates: &[Rate], weights: &[f64]) -> Vec<Millis> {
    let mut queue = limited(rates);
    let ids: Vec<_> = weights.iter().map(|&weight| queue.add(weighing(weight))).collect();
    let (mut now, mut times) = (0.0, Vec::new());
    while times.len() < ids.len() {
        let steps = queue.drain(now);
        assert!(!steps.is_empty(), "woken for nothing at {now}");
        for step in steps {
            assert_eq!(step, start(ids[times.len()]));
            times.push(now);
        }
        now = queue.demand().at;
    }
    times
}

#[test]
fn random_jobs_fill_no_window_over_and_start_as_soon_as_they_can() {
    for_seeds(10, |mut rng| {
        let rates = [tokens(200_000.0, 60_000.0), count(rng.u32(1..20).into(), 7000.0)];
        let rates = &rates[..rng.usize(1..=2)];
        let weights: Vec<f64> = (0..200).map(|_| rng.u32(1..=40_000).into()).collect();
        let starts: Vec<_> = start_times(rates, &weights).into_iter().zip(weights).collect();
        let mut previous = 0.0;
        for (index, &(at, weight)) in starts.iter().enumerate() {
            let minute = starts.iter().filter(|other| (at..at + 60_000.0).contains(&other.0));
            assert!(minute.map(|other| other.1).sum::<f64>() <= 200_000.0);
            assert_eq!(at, earliest_start(rates, &starts[..index], weight, previous));
            previous = at;
        }
    });
}

#[test]
fn a_limit_of_one_is_a_minimum_interval() {
    assert_eq!(start_times(&[count(1.0, 100.0)], &[5.0; 3]), [0.0, 100.0, 200.0]);
}

#[test]
fn light_tasks_do_not_pass_a_heavy_one() {
    let times = start_times(&[tokens(10.0, 100.0)], &[1.0, 10.0, 1.0]);
    assert_eq!(times, [0.0, 100.0, 200.0]);
}

#[test]
fn fractional_weights_fill_a_limit_despite_rounding() {
    let times = start_times(&[tokens(0.3, 100.0)], &[0.1; 7]);
    assert_eq!(times, [0.0, 0.0, 0.0, 100.0, 100.0, 100.0, 200.0]);
}

#[test]
fn a_weight_above_the_limit_is_refused_at_once() {
    let mut queue = limited(&[count(1.0, 100.0), tokens(10.0, 100.0)]);
    assert_eq!(queue.enroll_with(0, weighing(10.5).into()), Err(EnrollError::TooHeavy));
    assert!(queue.is_empty());
    assert!(queue.enroll_with(0, weighing(10.0).into()).is_ok());
    assert_eq!(limited(&[tokens(0.5, 100.0)]).enroll(0), Err(EnrollError::TooHeavy));
}

#[test]
fn a_waiting_task_is_refused_when_the_limit_falls_below_its_weight() {
    let mut queue = limited(&[tokens(10.0, 100.0)]);
    let id = queue.add(weighing(8.0));
    queue.gate::<Rates>().rates[0].limit = 5.0;
    assert_eq!(queue.poll(0.0), Some(step(StepKind::Refused, id)));
}

#[test]
fn a_cancelled_task_takes_no_allowance() {
    let mut queue = limited(&[count(1.0, 100.0)]);
    let ids = queue.add_many(0, 3);
    queue.drain(0.0);
    queue.abandon(ids[1], 0.0);
    assert_eq!(queue.drain(100.0), [start(ids[2])]);
}

#[test]
fn a_start_is_dated_after_its_action_has_begun() {
    let mut queue = limited(&[count(1.0, 100.0)]);
    queue.add_many(0, 2);
    queue.poll(0.0).unwrap();
    assert_eq!(queue.poll(4.0), None);
    assert_eq!(queue.demand(), Demand { turn: false, at: 104.0 });
}

#[test]
fn an_emptied_queue_sets_no_alarm_but_remembers_its_starts() {
    let mut queue = limited(&[count(1.0, 100.0)]);
    // Enough for it to give its tables back.
    let ids = queue.add_many(0, 1000);
    queue.drain(0.0);
    ids.into_iter().for_each(|id| queue.finish(id));
    assert_eq!(queue.demand(), IDLE);
    queue.add_many(0, 1);
    assert_eq!(queue.drain(99.0), []);
}

#[test]
fn lifting_the_rates_lets_waiting_tasks_go() {
    let mut queue = limited(&[count(1.0, 100.0)]);
    queue.add_many(0, 3);
    queue.drain(0.0);
    queue.gate::<Rates>().rates.clear();
    assert!(queue.demand().turn);
    assert_eq!(queue.drain(1.0).len(), 2);
}
