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
    for cancelled in [1, 255, 256, 257, 999] {
        let mut sweeper = holding(1000);
        (0..cancelled).for_each(|id| _ = sweeper.cancel(id));
        assert_eq!(sweeper.queue().waiting(0), 1000 - cancelled);
        assert_eq!(sweeper.queue().poll(0.0).map(|step| step.subject), Some(cancelled));
    }
}

#[test]
fn only_the_last_in_line_changes_the_demand() {
    for tasks in [1, 2, 256, 257, 600] {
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
