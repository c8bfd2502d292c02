import { execFileSync } from 'node:child_process';
import { TaskController, TaskPriorityChangeEvent, TaskSignal } from 'framelane/post-task';
import { describe, expect, test } from 'vitest';
import { boom } from './values.js';

/** What a module prints in a process of its own. */
const printed = (source) =>
  execFileSync(process.execPath, ['--expose-gc', '--input-type=module', '--eval', source], {
    encoding: 'utf8',
  }).trim();

describe('TaskController', () => {
  test('its signal is a TaskSignal that the platform takes for its own', () => {
    const controller = new TaskController();
    const { signal } = controller;
    const request = new Request('data:,', { signal });
    controller.abort(boom);
    expect(signal).toBeInstanceOf(TaskSignal);
    expect(String(signal)).toBe('[object TaskSignal]');
    expect(signal.priority).toBe('user-visible');
    expect(request.signal.reason).toBe(boom);
    expect(new AbortController().signal).not.toBeInstanceOf(TaskSignal);
  });

  test('a change of priority fires one event, and the same priority none', () => {
    const controller = new TaskController();
    const events = [];
    controller.signal.addEventListener('prioritychange', (event) => {
      const { previousPriority, target } = event;
      events.push([event instanceof TaskPriorityChangeEvent, previousPriority, target.priority]);
    });
    controller.setPriority('background');
    controller.setPriority('background');
    expect(events).toEqual([[true, 'user-visible', 'background']]);
  });

  test('onprioritychange keeps its place among listeners until it is cleared', () => {
    const controller = new TaskController();
    const { signal } = controller;
    const calls = [];
    signal.onprioritychange = () => calls.push('replaced');
    signal.addEventListener('prioritychange', () => calls.push('listener'));
    signal.onprioritychange = () => calls.push('handler');
    controller.setPriority('background');
    signal.onprioritychange = null;
    controller.setPriority('user-blocking');
    expect(calls).toEqual(['handler', 'listener', 'listener']);
    expect(signal.onprioritychange).toBe(null);
  });

  test('setPriority from inside the event throws a NotAllowedError', () => {
    const controller = new TaskController();
    let thrown;
    controller.signal.onprioritychange = () => {
      try {
        controller.setPriority('user-blocking');
      } catch (error) {
        thrown = error;
      }
    };
    controller.setPriority('background');
    expect([thrown.name, controller.signal.priority]).toEqual(['NotAllowedError', 'background']);
  });
});

describe('TaskSignal.any', () => {
  test('it aborts with the first of its signals', () => {
    const controller = new AbortController();
    const signal = TaskSignal.any(new Set([new TaskController().signal, controller.signal]));
    controller.abort(boom);
    expect(signal.reason).toBe(boom);
  });

  test('its priority is not that of the signals that abort it', () => {
    const { signal } = new TaskController({ priority: 'background' });
    expect(TaskSignal.any([signal]).priority).toBe('user-visible');
    expect(TaskSignal.any([signal], { priority: 'user-blocking' }).priority).toBe('user-blocking');
  });

  test('it is not aborted by the signal whose priority it follows', () => {
    const controller = new TaskController();
    const signal = TaskSignal.any([], { priority: controller.signal });
    controller.abort();
    controller.setPriority('background');
    expect([signal.aborted, signal.priority]).toEqual([false, 'background']);
  });

  test('followers change after their source, in the order that they were made', () => {
    const controller = new TaskController();
    const root = controller.signal;
    const [child, sibling] = [root, root].map((priority) => TaskSignal.any([], { priority }));
    const grandchild = TaskSignal.any([], { priority: child });
    const order = [];
    for (const [name, signal] of Object.entries({ grandchild, sibling, child, root })) {
      signal.onprioritychange = () => order.push(name);
    }
    controller.setPriority('background');
    expect(order).toEqual(['root', 'child', 'sibling', 'grandchild']);
  });

  test('a follower is collected, unless it has a listener', () => {
    const output = printed(`
      import { TaskController, TaskSignal } from 'framelane/post-task';
      const controller = new TaskController();
      const follower = () => TaskSignal.any([], { priority: controller.signal });
      const unheard = new WeakRef(follower());
      follower().onprioritychange = () => console.log('heard', unheard.deref());
      await new Promise((resolve) => setTimeout(resolve));
      gc();
      controller.setPriority('background');
    `);
    expect(output).toBe('heard undefined');
  });
});

test.for([
  () => new TaskSignal(),
  () => TaskSignal.prototype.priority,
  () => TaskSignal.any(),
  () => TaskSignal.any([{}]),
  () => TaskSignal.any([], { priority: new AbortController().signal }),
  () => new TaskController('background'),
  () => new TaskController({ priority: 'idle' }),
  () => new TaskController().setPriority(),
  () => new TaskPriorityChangeEvent('prioritychange'),
])('misuse throws a TypeError: case %#', (misuse) => {
  expect(misuse).toThrow(TypeError);
});

describe('the polyfill', () => {
  test('it installs the very names that framelane/post-task exports', () => {
    const output = printed(`
      import 'framelane/post-task/polyfill';
      import * as exported from 'framelane/post-task';
      const names = Object.keys(exported).filter((name) => globalThis[name] === exported[name]);
      console.log(await scheduler.postTask(() => names.join()));
    `);
    expect(output).toBe('TaskController,TaskPriorityChangeEvent,TaskSignal,scheduler');
  });

  test("it leaves an application's own global alone", () => {
    const output = printed(`
      globalThis.scheduler = 'calendar';
      await import('framelane/post-task/polyfill');
      console.log(scheduler);
    `);
    expect(output).toBe('calendar');
  });
});
