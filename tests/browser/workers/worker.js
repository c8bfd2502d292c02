/** The worker of most tests. It tells the page what it does in messages of its own, as notes. */

import { expose, transfer } from '../../../dist/worker.js';
import { close, listen, post } from './scope.js';

const identity = Math.random();
const tally = { count: 0 };
let lastSent;
const styles = [];

/** Exports `trap`, whose only instruction is `unreachable`. */
const TRAPPING = 'AGFzbQEAAAABBAFgAAADAgEABwgBBHRyYXAAAAoFAQMAAAs=';

const note = (text) => post({ note: text });

function spin(duration) {
  const end = performance.now() + duration;
  while (performance.now() < end);
}

function released() {
  return new Promise((resolve) => {
    listen((data) => data === 'release' && resolve());
  });
}

class TileError extends Error {
  name = 'TileError';
  tile = { x: 1, y: 2 };
}

const THROWN = {
  subclass: () => new TileError('bad tile', { cause: new RangeError('zoom', { cause: 31 }) }),
  builtIn: () => new TypeError('not a tile'),
  dom: () => new DOMException('no tile', 'NotFoundError'),
  aggregate: () => new AggregateError([new TileError('first'), 'second'], 'both'),
  withFunction: () => Object.assign(new Error('odd'), { code: 7, retry() {} }),
  plain: () => ({ status: 404 }),
  circular() {
    const error = new Error('loop');
    return Object.assign(error, { cause: error });
  },
};

const YIELDS = { moved: () => handlers.bytes(7), uncloneable: () => handlers.uncloneable() };

const handlers = expose({
  /** Lets a handler that has been timed as cheap do anything. */
  as(name, ...args) {
    return handlers[name].apply(this, args);
  },
  echo: (value) => value,
  add: (a, b) => a + b,
  identity: () => identity,
  stamp: () => Date.now(),
  match: (text) => /b/.exec(text),
  note(text) {
    note(text);
    return text;
  },
  count() {
    tally.count++;
    return tally;
  },
  same: (a, b) => a === b,
  push: (list) => list.push(0),
  later: async (value) => value,
  *steps(value) {
    yield;
    return value;
  },
  async *asyncSteps(value) {
    yield await null;
    return value;
  },

  spin(text, duration) {
    note(text);
    spin(duration);
    return text;
  },
  /** Takes no notice of its signal. */
  async hold(text) {
    note(text);
    await released();
    return text;
  },
  async untilAborted(text) {
    note(text);
    await new Promise((resolve) => this.signal.addEventListener('abort', resolve));
    note('stopped');
    throw this.signal.reason;
  },
  *endless(text) {
    note(text);
    try {
      for (;;) yield;
    } finally {
      note('stopped');
    }
  },
  async *asyncEndless(text) {
    yield* handlers.endless(text);
  },

  fill(buffer, value) {
    lastSent = new Uint8Array(buffer).fill(value);
    return transfer(lastSent, [buffer]);
  },
  bytes: (value) => handlers.fill(new ArrayBuffer(2), value),
  size: (buffer) => buffer.byteLength,
  sizeLeft: () => lastSent.byteLength,
  moveOnce(move) {
    tally.buffer = new ArrayBuffer(4);
    return move ? transfer(tally, [tally.buffer]) : tally;
  },

  fail(kind) {
    throw THROWN[kind]();
  },
  failUntil(count) {
    if (++tally.count < count) throw new Error(`try ${tally.count}`);
    return tally.count;
  },
  uncloneable: () => ({ method() {} }),
  unspeakable: () => ({
    get field() {
      throw Object.create(null);
    },
  }),
  detached() {
    const buffer = new ArrayBuffer(8);
    structuredClone(buffer, { transfer: [buffer] });
    return transfer({ buffer }, [buffer]);
  },
  close() {
    note('close');
    close();
  },
  crash() {
    note('crash');
    handlers.crashLater();
    return new Promise(() => {});
  },
  crashLater() {
    setTimeout(() => {
      throw new TileError('stray');
    });
  },
  reject() {
    note('reject');
    Promise.reject(new TileError('stray'));
    return new Promise(() => {});
  },
  trap() {
    const bytes = Uint8Array.from(atob(TRAPPING), (character) => character.charCodeAt(0));
    new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports.trap();
  },

  async setStyle(style) {
    await new Promise((resolve) => setTimeout(resolve, 10));
    if (style.isBad) throw new TileError('bad style');
    styles.push(style.name);
  },
  styles: () => styles,
  *progress(...values) {
    try {
      for (const value of values) yield value in YIELDS ? YIELDS[value]() : value;
      return 'end';
    } finally {
      note('stopped');
    }
  },
  exposeAgain: () => expose({}),
});
