/**
 * Seeded random programs, run on `framelane/post-task` and on Chromium's own scheduler.
 *
 * The specification leaves open when a delay ends, so there are none. A program acts from wherever
 * a library controls the turn: in a callback, after `yield()`, and on the result of a callback
 * that ran to its end. Aborts can cascade through more microtasks than a library waits for, so of
 * the tasks that they cut short only the outcome is compared.
 */

/* global facade */

import * as fc from 'fast-check';
import { beforeEach, expect, test } from 'vitest';
import { choices } from '../js/simulation/choices.js';
import { range } from '../js/values.js';
import { eachBrowser } from './harness.js';

const PRIORITIES = ['user-blocking', 'user-visible', 'background'];
const CONTROLLERS = 4;
/** Those of the controllers, two from `TaskSignal.any`, and a plain `AbortSignal`. */
const SIGNALS = CONTROLLERS + 3;

function randomProgram({ between, chance, pick }) {
  const controller = () => between(0, CONTROLLERS - 1);
  let tasks = 0;

  const post = (depth) => ({
    kind: 'post',
    id: tasks++,
    priority: chance(0.4) ? pick(PRIORITIES) : null,
    signal: chance(0.7) ? between(0, SIGNALS - 1) : null,
    throws: chance(0.1),
    body: range(between(0, 5)).map(() => step(depth + 1)),
    afterwards: range(between(0, 2))
      .map(() => step(depth + 1))
      .filter(({ kind }) => kind !== 'yield'),
  });
  const step = (depth) => {
    if (depth < 3 && chance(depth ? 0.3 : 0.8)) return post(depth);
    if (depth && chance(0.5)) return { kind: 'yield' };
    if (chance(0.06)) return { kind: 'abort', controller: between(0, CONTROLLERS) };
    // Enough of these end a slice, so that programs span frames.
    if (chance(0.02)) return { kind: 'spin' };
    return { kind: 'setPriority', controller: controller(), priority: pick(PRIORITIES) };
  };

  return {
    priorities: range(CONTROLLERS).map(() => pick(PRIORITIES)),
    dependents: range(2).map((index) => ({
      abortedBy: range(between(0, 2)).map(controller),
      priority: chance(0.3) ? pick(PRIORITIES) : between(0, CONTROLLERS - 1 + index),
    })),
    body: range(between(5, 15)).map(() => step(0)),
  };
}

const programs = choices.map((drawn) => randomProgram(drawn.open()));

/** Runs in the page. `mixed` is this package's scheduler with the browser's controllers. */
async function interpret(program, flavour) {
  const { scheduler, TaskSignal } = flavour === 'native' ? globalThis : facade;
  const { TaskController } = flavour === 'facade' ? facade : globalThis;
  const [order, outcomes, pending] = [[], [], []];

  const controllers = program.priorities.map((priority) => new TaskController({ priority }));
  const signals = controllers.map(({ signal }) => signal);
  signals.forEach(listen);
  for (const { abortedBy, priority } of program.dependents) {
    const sources = abortedBy.map((index) => signals[index]);
    const signal = TaskSignal.any(sources, { priority: signals[priority] ?? priority });
    listen(signal, signals.push(signal) - 1);
  }
  controllers.push(new AbortController());
  signals.push(controllers.at(-1).signal);

  function listen(signal, index) {
    signal.onprioritychange = ({ previousPriority }) =>
      order.push(`signal ${index} from ${previousPriority} to ${signal.priority}`);
  }

  function act(step) {
    const controller = controllers[step.controller];
    if (step.kind === 'post') post(step);
    else if (step.kind === 'abort') controller.abort(`aborted ${step.controller}`);
    else if (step.kind === 'spin') probe.spin(3);
    else controller.setPriority(step.priority);
  }

  function post({ id, priority, signal, throws, body, afterwards }) {
    let ended = false;
    const end = () => {
      ended = true;
      if (throws) throw `thrown ${id}`;
      return `returned ${id}`;
    };
    const whole = () => {
      order.push(`start ${id}`);
      body.forEach(act);
      return end();
    };
    const yielding = async () => {
      order.push(`start ${id}`);
      for (const step of body) {
        if (step.kind === 'yield') {
          await scheduler.yield();
          order.push(`resume ${id}`);
        } else {
          act(step);
        }
      }
      return end();
    };
    const callback = body.some(({ kind }) => kind === 'yield') ? yielding : whole;
    const options = { priority: priority ?? undefined, signal: signals[signal] };
    const settled = (how) => (value) => {
      outcomes.push(`${id} ${how}: ${value}`);
      if (!ended) return;
      order.push(`settle ${id}`);
      afterwards.forEach(act);
    };
    pending.push(
      scheduler.postTask(callback, options).then(settled('fulfilled'), settled('rejected')),
    );
  }

  program.body.forEach(act);
  for (const task of pending) await task;
  return { order, outcomes: outcomes.sort() };
}

eachBrowser((page) => {
  beforeEach(() => page.goto(`${page.origin}/tests/browser/pages/post-task.html`));

  test.runIf(page.engine === 'chromium').for([0, 50, 100, 150])(
    "fifty programs from seed %i go as they do on the browser's own scheduler",
    async (seed) => {
      const seen = [];
      const goesAsNative = fc.asyncProperty(programs, async (program) => {
        const run = (flavour) => page.evaluate(interpret, program, flavour);
        const expected = await run('native');
        for (const flavour of ['facade', 'mixed']) {
          expect(await run(flavour), flavour).toEqual(expected);
        }
        seen.push(...expected.order, ...expected.outcomes);
      });
      await fc.assert(goesAsNative, { seed, numRuns: 50 });
      for (const word of ['resume', 'settle', 'signal', 'returned', 'thrown', 'aborted']) {
        expect(seen.filter((line) => line.includes(word)).length, word).toBeGreaterThan(20);
      }
    },
  );
});
