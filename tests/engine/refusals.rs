//! A refusal names the first gate that is in the way, and how long it will be.

use framelane::engine::NEVER;
use framelane::engine::gate::leases::Leases;
use framelane::engine::gate::rates::{Rate, Rates};
use framelane::engine::gate::{Reason, Refusal, Wait};

use crate::support::{Host, WorkerHost, pool, worker_pool};

#[test]
fn gates_are_asked_in_the_order_of_their_reasons_however_they_were_installed() {
    let mut queue = pool();
    queue.gate::<Leases>().add();
    queue.gate::<Rates>().rates.push(Rate { limit: 1.0, per: 100.0, weighted: false });
    queue.add_many(0, 2);
    queue.drain(5.0);
    assert_eq!(queue.refusal(), Some(Refusal { reason: Reason::Rate, wait: Wait::InLine(105.0) }));
    queue.drain(105.0);
    assert_eq!(
        queue.refusal(),
        Some(Refusal { reason: Reason::Shared, wait: Wait::InLine(NEVER) })
    );
}

#[test]
fn a_task_waits_for_a_worker_until_one_is_ready() {
    let mut queue = worker_pool(1);
    queue.add_many(0, 1);
    queue.drain(0.0);
    assert_eq!(queue.refusal().map(|refusal| refusal.reason), Some(Reason::Worker));
    queue.ready(0);
    queue.drain(0.0);
    assert_eq!(queue.refusal(), None);
}
