//! Tasks that leave the line of a frame queue come back to their own place in it.

use fastrand::Rng;
use framelane::engine::{Queue, TaskId, TaskOptions};

use crate::support::{Host, framed, pool, start};

/// A queue of `N` plain tasks, of which the first `started` are running.
fn line<const N: usize>(started: usize) -> (Queue, [TaskId; N]) {
    let mut queue = framed();
    let ids = [(); N].map(|()| queue.enroll(0).unwrap());
    queue.tick(0.0, None);
    (0..started).for_each(|_| _ = queue.poll(0.0).unwrap());
    (queue, ids)
}

fn turns(queue: &mut Queue) -> Vec<TaskId> {
    queue.drain(0.0).iter().map(|step| step.subject).collect()
}

#[test]
fn generators_resume_in_order_of_enrolment_whichever_yields_first() {
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        let (mut queue, ids) = line::<4>(3);
        order.into_iter().for_each(|index| queue.suspend(ids[index]));
        assert_eq!(turns(&mut queue), ids, "{order:?}");
    }
}

#[test]
fn a_generator_does_not_bring_running_tasks_back_with_it() {
    let (mut queue, [generator, _running, waiting]) = line(2);
    queue.suspend(generator);
    assert_eq!(turns(&mut queue), [generator, waiting]);
}

#[test]
fn a_generator_comes_back_with_the_rank_that_its_step_gave_it() {
    let (mut queue, [generator, waiting]) = line(1);
    queue.set_rank(generator, 1.0);
    queue.suspend(generator);
    assert_eq!(turns(&mut queue), [waiting, generator]);
}

#[test]
fn a_generator_comes_back_behind_a_continuation() {
    let (mut queue, [generator, waiting]) = line(1);
    let continuation =
        queue.enroll_with(0, TaskOptions { continuation: true, ..TaskOptions::default() }).unwrap();
    queue.suspend(generator);
    assert_eq!(turns(&mut queue), [continuation, generator, waiting]);
}

#[test]
fn a_held_task_gets_its_place_back_at_the_head_in_the_middle_or_at_the_end() {
    for index in 0..3 {
        let (mut queue, ids) = line::<3>(0);
        queue.set_held(ids[index], true);
        queue.set_held(ids[index], false);
        assert_eq!(turns(&mut queue), ids, "{index}");
    }
}

#[test]
fn a_long_line_is_in_order_whether_few_or_all_of_its_ranks_change() {
    const TASKS: usize = 2000;
    let mut rng = Rng::with_seed(1);
    for changes in [1, 50, TASKS] {
        let (mut queue, mut ids) = line::<TASKS>(0);
        for count in [TASKS, changes] {
            rng.shuffle(&mut ids[..count]);
            for (&id, rank) in ids[..count].iter().zip(1..) {
                queue.set_rank(id, rank.into());
            }
            let head = queue.poll(0.0).unwrap().subject;
            queue.suspend(head);
        }
        assert_eq!(turns(&mut queue), ids, "{changes}");
    }
}

#[test]
fn cancelling_the_head_of_the_line_puts_the_next_task_there() {
    let (mut queue, [_running, head, next]) = line(1);
    queue.finish(head);
    assert_eq!(turns(&mut queue), [next]);
}

#[test]
fn ranks_hold_across_the_pages_of_a_large_heap() {
    let mut queue = pool();
    let mut rng = fastrand::Rng::with_seed(1);
    let mut ranked: Vec<_> = queue.add_many(0, 9000).into_iter().map(|id| (0.0, id)).collect();
    for _ in 0..2 {
        for (rank, id) in &mut ranked {
            *rank = rng.f64();
            queue.set_rank(*id, *rank);
        }
    }
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    assert_eq!(queue.drain(0.0), Vec::from_iter(ranked.iter().map(|&(_, id)| start(id))));
}
