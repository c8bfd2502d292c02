/** What the worker tests use inside the page, or in Node. */

import { TaskManager, WorkerPool, WorkerTask } from '../../../dist/index.js';
import { expose } from '../../../dist/worker.js';

const PATIENCE = 20_000;
const threads = globalThis.process?.getBuiltinModule('worker_threads');

/** The `Kind` of a message with calls. */
const RUN = 0;

export function startWorker(script) {
  const url = new URL(script, import.meta.url);
  return threads ? new threads.Worker(url) : new Worker(url, { type: 'module' });
}

/** Each call is a handler, a number that tells how many arguments it has, and those. */
function countCalls(encoded) {
  let count = 0;
  for (let cursor = 0; cursor < encoded.length; cursor += 2 + (encoded[cursor + 1] >> 2)) count++;
  return count;
}

export async function until(condition) {
  const deadline = performance.now() + PATIENCE;
  while (!condition()) {
    if (performance.now() > deadline) throw new Error(`never came true: ${condition}`);
    await probe.sleep(2);
  }
}

/** The value of a task or promise, or its error as text. */
export const outcome = (work) => (work.promise ?? work).catch(String);
export const outcomes = (works) => Promise.all(works.map(outcome));
export const times = (length, make) => Array.from({ length }, (_, index) => make(index));

/** A queue with real workers, and a record of what passes between them. */
class Rig {
  workers = [];
  terminated = 0;
  /** What the handlers have said, in order. */
  notes = [];
  /** How many calls each message carried. */
  batches = [];
  #onBatch;

  constructor({ via = 'WorkerPool', script = 'worker.js', ...options }) {
    this.script = script;
    const workers = { create: () => this.#create(), size: 1, ...options };
    this.queue = via === 'WorkerPool' ? new WorkerPool(workers) : new TaskManager({ workers });
  }

  call(name, args = [], options) {
    return this.queue.enroll(new WorkerTask(name, ...args), options);
  }

  run(name, args, options) {
    return outcome(this.call(name, args, options));
  }

  heard(note) {
    return until(() => this.notes.includes(note));
  }

  /** Resolves with the size of the next message, before any answer to it can be read. */
  nextBatch() {
    return new Promise((resolve) => (this.#onBatch = resolve));
  }

  /** Lets every `hold` return. */
  release() {
    for (const worker of this.workers) worker.postMessage('release');
  }

  #create() {
    const worker = startWorker(this.script);
    const { postMessage, terminate } = worker;
    const onMessage = (data) => data.note !== undefined && this.notes.push(data.note);
    if (threads) worker.on('message', onMessage);
    else worker.addEventListener('message', ({ data }) => onMessage(data));
    worker.postMessage = (message, transfer) => {
      postMessage.call(worker, message, transfer);
      if (message[1] !== RUN) return;
      this.batches.push(countCalls(message[3]));
      this.#onBatch?.(this.batches.at(-1));
    };
    worker.terminate = () => {
      this.terminated++;
      terminate.call(worker);
    };
    this.workers.push(worker);
    return worker;
  }
}

/** In Node, nothing else would end their workers. */
export const rigs = new Set();

export function open(options = {}) {
  const rig = new Rig(options);
  rigs.add(rig);
  return rig;
}

/**
 * Sends `calls`, each `[handler, ...args]`, to one worker at once, and returns as soon as they have
 * gone. A busy machine can make cheap calls look expensive, so this tries until they do all go.
 * `optionsOf` gives the options of each.
 */
export async function inOneBatch(calls, options, optionsOf = () => {}) {
  for (let tries = 0; tries < 20; tries++) {
    const rig = open(options);
    await outcomes(times(200, () => rig.call('as', ['echo', 0], { affinity: 0 })));
    rig.batches.length = 0;
    const tasks = calls.map((call) => rig.call('as', call, optionsOf(...call)));
    const settled = outcomes(tasks);
    await rig.nextBatch();
    if (rig.batches.reduce((total, count) => total + count) === calls.length)
      return { rig, tasks, settled };
    rig.queue.dispose();
  }
  throw new Error('the calls never went together');
}

/** Moves the buffer that a call has as its first argument. */
export const moving = (_, buffer) => (buffer?.byteLength ? { transfer: [buffer] } : {});

/** A URL for a script that no linter could read as a file. */
export const scriptOf = (source) =>
  threads
    ? `data:text/javascript,${encodeURIComponent(source)}`
    : URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));

export const workerEntry = new URL('../../../dist/worker.js', import.meta.url).href;

export const exposeOnPage = async () => expose({});
