/** Importing this puts every test of a file in virtual time, starting at 0. */

import { afterEach, beforeEach, expect, vi } from 'vitest';

/** What has happened, in order. */
export const log = [];
let reported;
let spent;

beforeEach(() => {
  log.length = 0;
  reported = [];
  spent = 0;
  vi.useFakeTimers({ now: 0, toFake: ['setTimeout', 'clearTimeout', 'Date'], loopLimit: 1e6 });
  vi.stubGlobal('performance', { now });
  vi.stubGlobal('reportError', (error) => reported.push(error));
});

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
  expect(reported, 'errors that reached reportError').toEqual([]);
});

/** What has reached `reportError`. Anything that a test leaves untaken fails it. */
export const takeReported = () => reported.splice(0);

/** Takes the reports of that many tasks whose work has outlasted its grace. */
export function expectStuck(count = 1) {
  const stuck = expect.objectContaining({ message: expect.stringContaining('had not stopped') });
  expect(takeReported()).toEqual(Array(count).fill(stuck));
}

export const now = () => Date.now() + spent;
export const sleep = (duration, value) =>
  new Promise((resolve) => setTimeout(resolve, duration, value));
export const advance = (duration = 0) => vi.advanceTimersByTimeAsync(duration);
export const timers = () => vi.getTimerCount();
export const never = () => new Promise(() => {});

/** Moves the clock as synchronous work does: no timer fires meanwhile. */
export function spend(duration) {
  spent += duration;
}

/** Runs every timer, and then gives the outcome of `promise`. */
export async function finish(promise) {
  promise?.catch(() => {});
  await vi.runAllTimersAsync();
  return promise;
}

export function note(name) {
  log.push(`${name} at ${now()}`);
}

/** An async action that notes its start. */
export const job =
  (name, duration = 0) =>
  () => {
    note(name);
    return duration ? sleep(duration, name) : name;
  };

/** A synchronous action that logs its name. */
export const work =
  (name, cost = 0) =>
  () => {
    log.push(name);
    spend(cost);
    return name;
  };

/** A sleep that stops when it is told to, as `fetch` does. */
export function sleepUnlessAborted(duration, signal, value) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, duration, value);
    signal.addEventListener('abort', () => {
      clearTimeout(timer);
      reject(signal.reason);
    });
  });
}

/** A frame source whose frames come when the test says. */
export class Display {
  requests = new Map();
  #handle = 0;

  requestAnimationFrame = (callback) => {
    this.requests.set(++this.#handle, callback);
    return this.#handle;
  };

  cancelAnimationFrame = (handle) => void this.requests.delete(handle);

  /** Shows a frame, after a render of that cost, and returns what was logged in it. */
  async frame(renderCost = 0) {
    await advance(16);
    const [timestamp, logged] = [now(), log.length];
    const callbacks = [...this.requests.values()];
    this.requests.clear();
    spend(renderCost);
    for (const callback of callbacks) callback(timestamp);
    await advance();
    return log.slice(logged);
  }

  async frames(count) {
    const frames = [];
    while (frames.length < count) frames.push(await this.frame());
    return frames;
  }
}

/** Gives the global scope frames, as a window has. */
export function installDisplay() {
  const display = new Display();
  vi.stubGlobal('requestAnimationFrame', display.requestAnimationFrame);
  vi.stubGlobal('cancelAnimationFrame', display.cancelAnimationFrame);
  return display;
}
