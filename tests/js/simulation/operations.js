/** What an application may do, at any time and from inside any callback. */

import { Task, WorkerTask } from 'framelane';
import { boom, range } from '../values.js';
import { now } from '../virtual-time.js';
import { act, request, run, someOptions } from './actions.js';
import { map } from './maps.js';
import {
  addQueue,
  KINDS,
  PRIORITIES,
  someBudget,
  someConcurrency,
  someFrames,
  someMaxWeight,
  someRates,
} from './queues.js';

const anyQueue = (world) => world.someQueue(...KINDS);

function enroll(world, subject) {
  const { chance, pick } = world.random;
  const model = world.someQueue('manager', 'pool', 'workers');
  const remote = model.kind === 'workers' || (model.kind === 'manager' && chance(0.2));
  const options = chance(0.6) ? someOptions(world, model, subject) : undefined;
  const buffer = remote && options && chance(0.3) ? new ArrayBuffer(1) : undefined;
  if (buffer) Object.assign(options, { transfer: [buffer], retry: 1 });
  const record = Object.assign(world.record(model, options), { remote, enrolledAt: now() });
  const task = remote
    ? new WorkerTask('work', record.id, buffer)
    : new Task(pick(['critical', 'normal']), act, world, record);
  if (chance(0.5)) watch(world, record, task);
  world.follow(record, task);
  try {
    model.queue.enroll(task, options);
  } catch (error) {
    task.abort();
    throw error;
  }
}

function watch(world, record, task) {
  record.watched = true;
  for (const event of ['done', 'error', 'abort']) {
    task.on(event, () => {
      record.endings++;
      world.check(task.status === event, `${event} came with status ${task.status}`);
      world.meddleAndMaybeThrow(task);
    });
  }
}

function runOne(world, subject) {
  const model = world.someQueue('manager', 'pool', 'workers');
  world.await(`a run in a ${model.kind}`, run(world, model, someOptions(world, model, subject)));
}

function yieldOnce(world, subject) {
  const model = world.someQueue('manager');
  const { priority, signal, parent } = someOptions(world, model, subject);
  world.markParent({ parent });
  world.await('a yield', model.queue.yield({ priority, signal, parent }));
}

function abortTask(world, subject) {
  const task = world.someTask(subject);
  if (!task) return;
  world.note(world.nameOf(task));
  interfere(world, ({ job }) => !job || job === task);
  task.abort(world.random.pick([undefined, boom]));
}

function abortOwn(world, task) {
  interfere(world, ({ job }) => !job || job === task);
  task.abort();
}

function abortSignal(world) {
  const { controller } = world;
  world.root.controller = new AbortController();
  controller.abort();
}

function move(world, subject) {
  const task = world.someTask(subject);
  if (!task) return;
  const priority = world.random.pick(PRIORITIES);
  world.note(world.nameOf(task), 'to', priority);
  interfere(world, ({ job }) => !job || job === task);
  task.priority = priority;
}

function rerank(world, subject) {
  const task = world.someTask(subject);
  if (!task) return;
  task.isReranked = true;
  const rank = world.random.between(-2, 2);
  world.note(world.nameOf(task), 'to', rank);
  task.rank = rank;
}

function reweigh(world, subject) {
  const task = world.someTask(subject);
  if (!task) return;
  const weight = world.random.between(0, 4);
  world.note(world.nameOf(task), 'to', weight);
  task.weight = weight;
  const work = world.records[task.recordId]?.work;
  if (work && task.status === 'running') work.weight = task.weight;
}

/** These requests can no longer count on their job. */
function interfere(world, isAffected) {
  for (const caller of world.requests) if (isAffected(caller)) world.requests.delete(caller);
}

function requestOne(world, subject) {
  const model = world.someQueue('group');
  const { priority, rank, signal, parent } = someOptions(world, model, subject);
  const key = world.random.between(0, 7);
  world.await('a request', request(world, model, key, { priority, rank, signal, parent }));
}

function terminate(world) {
  const { name, queue, priorities } = anyQueue(world);
  const priority = world.random.chance(0.3) ? undefined : world.random.pick(priorities);
  world.note(priority ?? 'all', 'in', name);
  interfere(
    world,
    ({ model, options }) =>
      model.queue === queue && (!priority || priority === (options.priority ?? 'normal')),
  );
  if (priority) queue.terminate(priority);
  else queue.terminateAll();
}

export function setPaused(model, paused) {
  model.paused = paused;
  if (paused) model.queue.pause();
  else model.queue.resume();
}

function pauseOrResume(world) {
  const [model, paused] = [anyQueue(world), world.random.chance(0.25)];
  world.note(paused ? 'pause' : 'resume', model.name);
  setPaused(model, paused);
}

function changeLimit(world) {
  const { random } = world;
  const model = world.someQueue('manager', 'pool');
  const { queue } = model;
  if (model.kind === 'manager') {
    if (random.chance(0.5)) queue.processLimitTime = someBudget(random);
    else queue.frames = someFrames(random);
  } else if (random.chance(0.5)) {
    queue.concurrency = model.concurrency = someConcurrency(random);
    model.hasBeenAuto ||= model.concurrency === 'auto';
  } else if (random.chance(0.2)) {
    queue.partitionConcurrency = model.partitionConcurrency = random.pick([undefined, 1, 2]);
  } else if (random.chance(0.3)) {
    queue.maxWeight = model.maxWeight = someMaxWeight(random);
  } else {
    model.starts = [];
    queue.rate = model.rates = someRates(random);
  }
  const { processLimitTime, concurrency, maxWeight, rate } = queue;
  world.note(
    model.name,
    model.kind === 'manager' ? { processLimitTime } : { concurrency, maxWeight, rate },
  );
}

function backOff(world) {
  const { holds, name, queue } = world.someQueue('pool');
  const [duration, partition] = [
    world.random.between(0, 40),
    world.random.pick([undefined, 'a', 'b']),
  ];
  world.note(partition ?? 'all', 'in', name, 'for', duration);
  holds.set(partition, Math.max(holds.get(partition) ?? 0, now() + duration));
  queue.backOff(duration, { partition });
}

function changeView(world) {
  const { between, chance, pick } = world.random;
  const { queue } = world.someQueue('group');
  pick([
    () => queue.update(range(8).filter(() => chance(0.5))),
    () => world.await('a job', queue.add(between(0, 7)).promise),
    () => queue.rerank(),
  ])();
}

function replaceQueue(world) {
  const model = anyQueue(world);
  world.queues.splice(world.queues.indexOf(model), 1);
  addQueue(world, model.kind);
  world.note('dispose of', model.name);
  model.disposed = true;
  interfere(world, (caller) => caller.model === model);
  model.queue.dispose();
}

const inspect = (world) => anyQueue(world).queue.inspect();
const tick = (world) => world.someQueue('manager').queue.tick();
const awaitIdle = (world) => world.await('idle()', anyQueue(world).queue.idle());

const WEIGHTED = [
  [24, enroll],
  [10, runOne],
  [4, map],
  [3, yieldOnce],
  [7, changeView],
  [6, requestOne],
  [8, abortTask],
  [0, abortOwn],
  [2, abortSignal],
  [6, move],
  [6, rerank],
  [3, reweigh],
  [2, terminate],
  [4, pauseOrResume],
  [3, changeLimit],
  [2, backOff],
  [2, inspect],
  [5, tick],
  [2, awaitIdle],
  [1, replaceQueue],
];

export const OPERATIONS = Object.fromEntries(
  WEIGHTED.map(([, operation]) => [operation.name, operation]),
);

/** Each name as often as its weight. */
export const OPERATION_NAMES = WEIGHTED.flatMap(([weight, { name }]) => Array(weight).fill(name));
