//! Slots that are shared with other tabs.

use framelane::engine::gate::leases::Leases;
use framelane::engine::gate::rates::{Rate, Rates};
use framelane::engine::{Queue, TaskId};

use crate::support::{Host, IDLE, pool, start};

fn shared(tasks: usize) -> (Queue, Vec<TaskId>) {
    let mut queue = pool();
    queue.gate::<Leases>();
    let ids = queue.add_many(0, tasks);
    assert_eq!(queue.leases_wanted(), 0);
    assert_eq!(queue.drain(0.0), []);
    (queue, ids)
}

#[test]
fn each_start_waits_for_a_lease() {
    let (mut queue, ids) = shared(2);
    for id in ids {
        assert!(queue.leases_wanted() > 0);
        assert_eq!(queue.demand(), IDLE);
        queue.gate::<Leases>().add();
        assert!(queue.demand().turn);
        assert_eq!(queue.drain(0.0), [start(id)]);
    }
    assert_eq!(queue.leases_wanted(), 0);
    assert_eq!(queue.take_spent_leases(), 0);
}

#[test]
fn a_lease_serves_one_task_and_is_handed_back_when_its_work_really_ends() {
    let (mut queue, ids) = shared(2);
    queue.gate::<Leases>().add();
    queue.drain(0.0);
    queue.abandon(ids[0], 0.0);
    assert_eq!(queue.take_spent_leases(), 0);
    queue.finish(ids[0]);
    assert_eq!(queue.drain(0.0), []);
    assert_eq!([queue.take_spent_leases(), queue.take_spent_leases()], [1, 0]);
}

#[test]
fn leases_that_are_not_needed_are_handed_back_too() {
    let (mut queue, ids) = shared(1);
    (0..3).for_each(|_| queue.gate::<Leases>().add());
    queue.drain(0.0);
    queue.finish(ids[0]);
    assert_eq!([queue.take_spent_leases(), queue.take_spent_leases()], [3, 0]);
}

#[test]
fn no_lease_is_wanted_while_paused_or_once_the_task_is_cancelled() {
    let (mut queue, ids) = shared(1);
    queue.set_paused(true);
    assert_eq!(queue.leases_wanted(), 0);
    queue.set_paused(false);
    queue.finish(ids[0]);
    assert_eq!(queue.leases_wanted(), 0);
}

#[test]
fn no_lease_is_wanted_by_a_task_that_another_gate_holds_back() {
    let gates: [fn(&mut Queue); 2] = [
        |queue| queue.set_concurrency(1),
        |queue| queue.gate::<Rates>().rates.push(Rate { limit: 1.0, per: 100.0, weighted: false }),
    ];
    for close in gates {
        let (mut queue, _) = shared(2);
        close(&mut queue);
        queue.gate::<Leases>().add();
        assert_eq!(queue.drain(0.0).len(), 1);
        assert_eq!(queue.leases_wanted(), 0);
    }
}

#[test]
fn a_pool_that_is_not_shared_has_no_leases() {
    let mut queue = pool();
    let id = queue.enroll(0).unwrap();
    assert_eq!(queue.drain(0.0), [start(id)]);
    queue.finish(id);
    assert_eq!(queue.take_spent_leases(), 0);
}
