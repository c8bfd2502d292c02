/** What an application may do, at any time and from inside any callback. */

import { Task, WorkerTask } from 'framelane';
import { boom, range } from '../values.js';
import { now } from '../virtual-time.js';
import { act, run, someOptions } from './actions.js';
import { map } from './maps.js';
import { addQueue, KINDS, PRIORITIES, someBudget, someFrames, someRates } from './queues.js';

const anyQueue = (world) => world.someQueue(...KINDS);

function enroll(world, subject) {
  const { chance, pick } = world.random;
  const model = world.someQueue('manager', 'pool', 'workers');
  const remote = model.kind === 'workers' || (model.kind === 'manager' && chance(0.2));
  const options = chance(0.6) ? someOptions(world, model, subject) : undefined;
  const record = Object.assign(world.record(model, options), { remote, enrolledAt: now() });
  const task = remote
    ? new WorkerTask('work', record.id)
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
  world.await('a yield', model.queue.yield({ priority, signal, parent }));
}

function abortSignal(world) {
  const { controller } = world;
  world.controller = new AbortController();
  controller.abort();
}

function move(world, subject) {
  const task = world.someTask(subject);
  if (task) task.priority = world.random.pick(PRIORITIES);
}

function rerank(world, subject) {
  const task = world.someTask(subject);
  if (!task) return;
  world.reranked.add(task);
  task.rank = world.random.between(-2, 2);
}

function terminate(world) {
  const { queue, priorities } = anyQueue(world);
  if (world.random.chance(0.3)) queue.terminateAll();
  else queue.terminate(world.random.pick(priorities));
}

export function setPaused(model, paused) {
  model.paused = paused;
  if (paused) model.queue.pause();
  else model.queue.resume();
}

function changeLimit(world) {
  const { random } = world;
  const model = world.someQueue('manager', 'pool');
  const { queue } = model;
  if (model.kind === 'manager') {
    if (random.chance(0.5)) queue.processLimitTime = someBudget(random);
    else queue.frames = someFrames(random);
  } else if (random.chance(0.5)) {
    queue.concurrency = model.concurrency = random.between(1, 6);
  } else {
    model.starts = [];
    queue.rate = model.rates = someRates(random);
  }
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
  model.disposed = true;
  model.queue.dispose();
}

const WEIGHTED = [
  [24, enroll],
  [10, runOne],
  [4, map],
  [3, yieldOnce],
  [7, changeView],
  [8, (world, subject) => world.someTask(subject)?.abort(world.random.pick([undefined, boom]))],
  [2, abortSignal],
  [6, move],
  [6, rerank],
  [2, terminate],
  [4, (world) => setPaused(anyQueue(world), world.random.chance(0.25))],
  [3, changeLimit],
  [5, (world) => world.someQueue('manager').queue.tick()],
  [2, (world) => world.await('idle()', anyQueue(world).queue.idle())],
  [1, replaceQueue],
];

export const OPERATIONS = WEIGHTED.flatMap(([weight, operation]) => Array(weight).fill(operation));
