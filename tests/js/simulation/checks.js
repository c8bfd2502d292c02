/** What must hold when work starts, between operations, and when all is over. */

import { sum } from '../values.js';
import { now, timers } from '../virtual-time.js';

const isSettled = ({ status }) => status !== 'normal' && status !== 'running';

function checkAttempts(world, record, defaults) {
  world.note(`task ${record.id} starts`);
  const retry = record.options.retry ?? defaults?.retry ?? 1;
  world.check(++record.starts <= (retry.attempts ?? retry), 'a task ran more often than allowed');
  const earliest = (record.enrolledAt ?? -Infinity) + (record.options.delay ?? 0);
  world.check(now() >= earliest, 'a task started before its delay was over');
}

export function onWorkerStart(world, record) {
  const { model } = record;
  checkAttempts(world, record, (model.workerModel || model).defaults);
}

/** Returns what to call when the work has ended. */
export function onStart(world, record) {
  const { model, task } = record;
  world.check(task.status === 'running', `a task started with status ${task.status}`);
  world.check(!model.paused && !model.disposed, `a stopped ${model.kind} started a task`);
  checkAttempts(world, record, model.kind === 'pool' ? model.defaults : undefined);
  checkStage(world, record);
  if (!mayBorrow(world, record)) checkOrder(world, record);
  const work = (record.work = { record, weight: task.weight, at: now() });
  model.underWay.add(work);
  if (model.concurrency) checkSlots(world, record);
  checkRates(world, record);
  world.check(now() >= heldUntil(model, record.options.partition), 'a task started in a back-off');
  return Object.assign(() => model.underWay.delete(work), { work });
}

export function heldUntil({ holds }, partition) {
  return Math.max(holds.get(undefined) ?? 0, holds.get(partition) ?? 0);
}

function mayBorrow(world, { model, options }) {
  const lends = ({ model: own, task }) =>
    own === model && task.status === 'running' && task.isParent;
  return (
    (options.parent || model.isRequested) && model.kind !== 'manager' && world.live.some(lends)
  );
}

function checkStage(world, { stageOf }) {
  if (!stageOf) return;
  const { work, task } = stageOf.record;
  const isWanted = work === stageOf && ['running', 'done'].includes(task.status);
  world.check(isWanted, 'a stage started for an attempt that was over');
}

/** Compares only tasks whose time of enrolment is known, and that nothing else holds back. */
function checkOrder(world, started) {
  const { model } = started;
  const hasPlace = (record) => record.enrolledAt !== undefined || model.kind === 'group';
  if (!hasPlace(started)) return;
  const laneOf = ({ task }) => model.priorities.indexOf(task.priority);
  for (const other of world.live) {
    const { task, options } = other;
    if (other.model !== model || task.status !== 'normal' || !hasPlace(other)) continue;
    if (other.remote || other.starts || options.delay || options.retry || model.defaults?.retry) {
      continue;
    }
    const hasOwnLimit = options.partition || model.hasBeenAuto;
    if (hasOwnLimit && options.partition !== started.options.partition) continue;
    const lanes = laneOf(other) - laneOf(started);
    // `maxWait` lets a lower priority have a turn.
    if (lanes && model.maxWait < Infinity) continue;
    const lead = lanes || task.rank - started.task.rank || other.id - started.id;
    world.check(lead > 0, `a task started out of turn in a ${model.kind}`);
  }
}

/** A child may start on its parent's slot. Tasks that are not parents keep the limits even so. */
function checkSlots(world, started) {
  const {
    model,
    options: { partition },
  } = started;
  const borrows = mayBorrow(world, started);
  const holders = [...model.underWay].filter((work) => {
    const { record, at } = work;
    if (borrows && record.task.isParent && work !== started.work) return false;
    return (record.task.status === 'running' && record.work === work) || now() < at + model.grace;
  });
  world.check(!(holders.length > model.concurrency), `a ${model.kind} exceeded its concurrency`);
  const weight = sum(holders.map(({ weight }) => weight));
  world.check(
    holders.length === 1 || !(weight > model.maxWeight),
    `a ${model.kind} exceeded its maxWeight`,
  );
  if (!partition || !model.partitionConcurrency) return;
  const rivals = holders.filter(({ record }) => record.options.partition === partition);
  world.check(rivals.length <= model.partitionConcurrency, 'a partition exceeded its limit');
}

function checkRates(world, { model, task }) {
  model.starts.push({ at: now(), weight: task.weight });
  for (const { limit, per, weighted } of model.rates) {
    const recent = model.starts.filter(({ at }) => at > now() - per);
    const used = weighted ? sum(recent.map(({ weight }) => weight)) : recent.length;
    world.check(used <= limit, 'a rate was exceeded');
  }
}

export function checkBetweenOperations(world) {
  for (const record of world.live) {
    if (isSettled(record.task)) record.fate = record.task.status;
    else checkUnsettled(world, record);
  }
  world.live = world.live.filter(({ fate }) => !fate);
  for (const { model, job, options } of world.requests) {
    if (!job || isSettled(job)) continue;
    const [ofJob, ofCaller] = [job, options].map(({ priority = 'normal' }) =>
      model.priorities.indexOf(priority),
    );
    world.check(ofJob <= ofCaller, 'a job was less urgent than its caller');
  }
  for (const { kind, queue, enrolled } of world.queues) {
    if (!enrolled) continue;
    const { status } = queue;
    const tasks = [...enrolled.keys()];
    const running = tasks.filter((task) => task.status === 'running').length;
    world.check(!tasks.some(isSettled), `a ${kind} did not announce that a task had settled`);
    world.check(
      sum(status.map((row) => row.running)) === running &&
        sum(status.map((row) => row.size)) === tasks.length - running,
      `the status of a ${kind} disagrees with its tasks`,
    );
  }
}

function checkUnsettled(world, { model, task, options: { signal, parent, rank } }) {
  world.check(!model.disposed, `a task outlived its ${model.kind}`);
  world.check(!signal?.aborted, 'a task outlived its signal');
  world.check(parent?.status !== 'abort', 'a task outlived its cancelled parent');
  world.check(parent?.status !== 'error', 'a task outlived its failed parent');
  if (parent && !isSettled(parent) && rank === undefined && !task.isReranked) {
    world.check(task.rank === parent.rank, "a task did not follow its parent's rank");
  }
}

export function checkIdle(world) {
  world.check(!world.live.length, `a task of a ${world.live[0]?.model.kind} never settled`);
  for (const { what } of world.awaited) world.check(false, `${what} never settled`);
  for (const { task, fate, watched, endings } of world.records) {
    world.check(task?.status === fate, 'a task changed its status after it had settled');
    world.check(!watched || endings === 1, `a task announced its end ${endings} times`);
  }
  for (const { kind, item, uses } of world.results) {
    const what = item === undefined ? 'a task' : 'a map';
    world.check(uses === 1, `a result of ${what} in a ${kind} was used or discarded ${uses} times`);
  }
  world.check(!world.sources.some(({ open }) => open), 'a source was left open');
  for (const { kind, underWay } of world.everyQueue) {
    world.check(!underWay.size, `a generator was left open in a ${kind}`);
  }
}

export function checkDisposed(world) {
  world.check(!timers(), 'a timer outlived its queue');
  world.check(!world.everyQueue.some(({ workers }) => workers.size), 'a worker outlived its pool');
}
