//! Tasks that wait for their partition keep their order, whatever becomes of the first of them.

use framelane::engine::gate::partitions::Partitions;
use framelane::engine::{Constraints, Queue, TaskId};

use crate::support::{Host, pool, start};

#[test]
fn the_next_task_takes_the_free_slot_when_the_first_steps_back() {
    let changes: [fn(&mut Queue, TaskId); 4] = [
        |queue, id| queue.set_rank(id, 9.0),
        |queue, id| queue.set_lane(id, 1),
        |queue, id| queue.set_held(id, true),
        |queue, id| _ = queue.abandon(id, 0.0),
    ];
    for step_back in changes {
        let mut queue = pool();
        queue.gate::<Partitions>().limit = 1;
        let [running, first, next] = [1.0, 2.0, 3.0]
            .map(|rank| queue.add(Constraints { rank, group: Some(1), ..Constraints::NONE }));
        assert_eq!(queue.drain(0.0), [start(running)]);
        queue.finish(running);
        step_back(&mut queue, first);
        assert_eq!(queue.drain(0.0), [start(next)]);
    }
}
