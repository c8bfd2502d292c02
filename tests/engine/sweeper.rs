//! Cancelling in batches looks the same as cancelling one at a time.

use framelane::engine::gate::weight::Weight;
use framelane::engine::{Queue, Sweeper};

fn holding(tasks: u32) -> Sweeper {
    let mut queue = Queue::pooled(1, 0, 0.0);
    for _ in 0..tasks {
        queue.enroll(0).unwrap();
    }
    Sweeper::new(queue)
}

#[test]
fn no_cancelled_task_is_counted_or_started() {
    for cancelled in [1, 64, 625, 626, 32_767, 32_768, 32_769, 39_999] {
        let mut sweeper = holding(40_000);
        (0..cancelled).rev().for_each(|id| _ = sweeper.cancel(id));
        assert_eq!(sweeper.queue().waiting(0), 40_000 - cancelled);
        assert_eq!(sweeper.queue().poll(0.0).map(|step| step.subject), Some(cancelled));
    }
}

#[test]
fn only_the_last_in_line_changes_the_demand() {
    for tasks in [1, 2, 600, 32_768, 32_769] {
        let mut sweeper = holding(tasks);
        let noticed: Vec<u32> = (0..tasks).filter(|&id| sweeper.cancel(id)).collect();
        assert_eq!(noticed, [tasks - 1]);
        assert!(sweeper.queue().is_empty());
    }
}

#[test]
fn behind_a_gate_any_task_may_change_it() {
    let mut sweeper = holding(3);
    sweeper.queue().gate::<Weight>().limit = 1.0;
    assert!(sweeper.cancel(0));
}
