//! The budget on a clock that moves once a frame.

use fastrand::Rng;
use framelane::engine::{Millis, Queue, StepKind};

use crate::support::{Host, framed};

const TICK: Millis = 16.667;

/// As Firefox's: it ticks at a random point of each interval.
fn read(time: Millis) -> Millis {
    let interval = (time / TICK).floor();
    let has_ticked = time / TICK - interval >= Rng::with_seed(interval as u64).f64();
    ((interval + f64::from(has_ticked)) * TICK / 0.02).floor() * 0.02
}

/// The mean length of the slices in those frames.
fn mean_slice(queue: &mut Queue, frames: std::ops::Range<u32>, cost: Millis) -> Millis {
    let (count, mut total, mut now) = (frames.len(), 0.0, 0.0_f64);
    for frame in frames {
        let began = now.max(f64::from(frame) * TICK + 1.0);
        now = began;
        queue.tick(read(now), None);
        while let Some(step) = queue.poll(read(now)) {
            if step.kind == StepKind::Start {
                now += cost;
                queue.enroll(0).unwrap();
                queue.finish(step.subject);
            }
        }
        total += now - began;
    }
    total / count as f64
}

fn busy() -> Queue {
    let mut queue = framed();
    queue.add_many(0, 1);
    queue
}

#[test]
fn slices_keep_to_the_budget_on_average_and_no_cheap_step_is_an_overrun() {
    for cost in [0.005, 0.1, 0.5] {
        let mut queue = busy();
        mean_slice(&mut queue, 0..60, cost);
        let mean = mean_slice(&mut queue, 60..660, cost);
        assert!((1.5..=3.3).contains(&mean), "{mean} with steps of {cost}");
        assert_eq!(queue.frame_budget().stats.overruns, 0);
    }
}

#[test]
fn steps_that_become_costlier_are_followed_within_a_second() {
    let mut queue = busy();
    mean_slice(&mut queue, 0..200, 0.005);
    mean_slice(&mut queue, 200..260, 0.5);
    let mean = mean_slice(&mut queue, 260..560, 0.5);
    assert!(mean <= 3.3, "{mean}");
}

#[test]
fn a_step_of_several_frames_is_still_an_overrun() {
    let mut queue = busy();
    mean_slice(&mut queue, 0..60, 0.1);
    mean_slice(&mut queue, 60..61, 70.0);
    assert_eq!(queue.frame_budget().stats.overruns, 1);
}
