/** What `inspect()` says, against what the model knows. */

import { now } from '../virtual-time.js';
import { heldUntil } from './checks.js';

const OUT_OF_LINE = ['delay', 'retry'];

/** Whether each reason could be true of a waiting task. `started` are the queue's other reports. */
const PLAUSIBLE = {
  frame: ({ model }) => model.kind === 'manager',
  resume: ({ model, world }) =>
    model.paused || (model.kind !== 'pool' && world.queues.some(isPaused)),
  worker: ({ model }) => ['workers', 'manager'].includes(model.kind),
  rate: ({ model }) => model.rates.length > 0,
  weight: ({ model, started }) => model.maxWeight < Infinity && started.length > 0,
  slot: ({ model, started }) =>
    started.length >= (model.concurrency === 'auto' ? 1 : model.concurrency),
  partition({ model, started, partition }) {
    // Where it has been cancelled, a task no longer says which its partition was.
    const rivals = started.filter(
      (other) => other.partition === partition || other.state === 'stopping',
    );
    return rivals.length >= (model.concurrency === 'auto' ? 1 : model.partitionConcurrency);
  },
  'back-off': ({ model, partition, remaining }) =>
    remaining === Math.max(0, heldUntil(model, partition) - now()),
  delay: ({ record, remaining }) =>
    record?.enrolledAt === undefined ||
    remaining === Math.max(0, record.enrolledAt + record.options.delay - now()),
  retry: ({ record, model }) =>
    !record || !!(record.options.retry ?? (model.workerModel || model).defaults?.retry),
};

const isPaused = ({ paused }) => paused;

export function checkReports(world, model) {
  const { kind, queue, enrolled } = model;
  const reports = queue.inspect({ limit: Infinity });
  const check = (condition, fault) => world.check(condition, `inspect() of a ${kind} ${fault}`);
  const unsettled = reports.filter(({ state }) => state !== 'stopping').map(({ task }) => task);
  check(new Set(unsettled).size === unsettled.length, 'listed a task twice');
  if (enrolled) {
    const isExact =
      unsettled.length === enrolled.size && unsettled.every((task) => enrolled.has(task));
    check(isExact, 'did not list just its tasks');
  }
  check(
    queue.inspect({ limit: 3 }).length === Math.min(3, reports.length),
    'did not fill its limit',
  );

  const started = reports.filter(({ state }) => state !== 'waiting');
  const waiting = reports.slice(started.length);
  for (const { task, state } of started)
    check(state === 'stopping' || task.status === 'running', 'said that a waiting task ran');
  for (const report of waiting) {
    const { task, state, waitingFor, worker } = report;
    check(state === 'waiting', 'listed a running task after a waiting one');
    check(
      task.status === (worker === undefined ? 'normal' : 'running'),
      'said that a started task waited',
    );
    const facts = { ...report, world, model, started, record: world.records[task.recordId] };
    check(
      !waitingFor || PLAUSIBLE[waitingFor](facts),
      `was wrong that a task waited for ${waitingFor}`,
    );
  }
  if (kind === 'pool' || kind === 'group') check(isInOrder(model, waiting), 'was out of order');
}

function isInOrder({ priorities }, waiting) {
  const line = waiting.filter(({ waitingFor }) => !OUT_OF_LINE.includes(waitingFor));
  const laneOf = (task) => priorities.indexOf(task.priority);
  return line.slice(1).every(({ task }, index) => {
    const before = line[index].task;
    return task.priority === before.priority
      ? task.rank >= before.rank
      : laneOf(task) > laneOf(before);
  });
}
