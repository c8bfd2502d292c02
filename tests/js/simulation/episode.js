import * as fc from 'fast-check';
import { vi } from 'vitest';
import { advance, finish, now, spend, takeReported } from '../virtual-time.js';
import { checkBetweenOperations, checkDisposed, checkIdle } from './checks.js';
import { Choices, choices } from './choices.js';
import { OPERATION_NAMES, OPERATIONS, setPaused } from './operations.js';
import { addQueue, KINDS } from './queues.js';
import { checkReports } from './reports.js';
import { sequence } from './sequence.js';
import { World } from './world.js';

/** Those that callbacks make are on top of these. */
export const OPERATIONS_PER_EPISODE = 250;

const QUEUES = [...KINDS, 'manager', 'pool'];

/**
 * Each operation and each queue has its own choices, which its callbacks go on drawing from, so
 * dropping one leaves the others much as they were. Fields shrink in this order.
 */
export const episodes = fc.record({
  /** How likely a callback is to make an operation of its own. */
  meddling: fc.constantFrom(0, 0.03, 0.1, 0.2),
  operations: sequence(
    fc.tuple(fc.constantFrom(...OPERATION_NAMES), choices),
    OPERATIONS_PER_EPISODE,
  ),
  settings: choices,
  queues: fc.tuple(...QUEUES.map(() => choices)),
});

/** The inverse of `JSON.stringify`. */
export function parseEpisode(json) {
  const { meddling, operations, settings, queues } = JSON.parse(json);
  return {
    meddling,
    operations: operations.map(([name, recorded]) => [name, new Choices(recorded)]),
    settings: new Choices(settings),
    queues: queues.map((recorded) => new Choices(recorded)),
  };
}

/** Makes queues, uses them as `episode` says and lets them drain. */
export async function runEpisode(episode) {
  // From time 0 and on a fresh page, so that an episode plays the same alone as after others.
  spend(-now());
  delete globalThis[Symbol.for('framelane.frames.v1')];
  const world = new World(episode, OPERATIONS, OPERATION_NAMES);
  const onRejection = (error) => world.check(false, `unhandled ${error?.stack ?? error}`);
  const { random } = Math;
  // The engine seeds its jitter from this.
  Math.random = () => world.random.between(0, 999) / 1000;
  process.on('unhandledRejection', onRejection);
  try {
    await operate(world, episode);
    await drain(world);
  } catch (error) {
    world.check(false, error.stack);
  }
  process.off('unhandledRejection', onRejection);
  Math.random = random;
  for (const error of takeReported()) world.checkError(error);
  vi.clearAllTimers();
  return { faults: world.faults, trace: world.trace };
}

async function operate(world, { operations, queues }) {
  const pace = world.random.pick([0.05, 0.2, 0.5]);
  QUEUES.forEach((kind, index) => addQueue(world.using(queues[index]), kind));
  for (const [name, ownChoices] of operations) {
    const view = world.using(ownChoices);
    // Both are drawn, and first, so that the operation's own choices keep their places.
    const [waits, duration] = [view.random.chance(pace), view.random.pick([0, 1, 5, 16, 50])];
    view.operate(name);
    if (waits) await advance(duration);
    checkBetweenOperations(world);
    if (waits) for (const model of world.queues) checkReports(world, model);
    if (world.faults.length) return;
  }
}

async function drain(world) {
  world.note('drain');
  world.calm = true;
  for (const model of world.queues) {
    if (model.queue.frames === 'manual') model.queue.frames = globalThis;
    if (model.paused) setPaused(model, false);
    world.await(`the last idle() of a ${model.kind}`, model.queue.idle());
  }
  await finish();
  checkBetweenOperations(world);
  // Nothing read the results of these until now, so that their tasks could stay plain.
  for (const { task, id, enrolledAt } of world.records) {
    if (enrolledAt === undefined) continue;
    world.await("a task's promise", task.promise, (result) => {
      world.check(result.id === id, "a task got another's result");
      result.uses++;
    });
  }
  await advance();
  checkIdle(world);
  for (const { queue } of world.queues) queue.dispose();
  checkDisposed(world);
}
