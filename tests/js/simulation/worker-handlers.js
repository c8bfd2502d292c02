import { boom } from '../values.js';
import { never } from '../virtual-time.js';
import { onWorkerStart } from './checks.js';

const DURATIONS = [0, 0, 0, 1, 8, 30, 200];

/** The application's side of a worker: calls that block, wait, throw or bring the worker down. */
export class WorkerHandlers {
  #world;
  #model;
  #thread;
  #die;
  /** For each call that has returned, what gives its result. */
  #results = [];

  constructor(world, model, thread, die) {
    this.#world = world;
    this.#model = model;
    this.#thread = thread;
    this.#die = die;
  }

  work(id, buffer) {
    const thread = this.#thread;
    const record = this.#world.records[id];
    const { chance, pick } = record.random;
    this.#world.check(!record.options.transfer || buffer.byteLength > 0, 'a buffer arrived empty');
    const dies = chance(this.#model.frailty);
    const blocks = chance(0.7);
    const duration = pick(dies ? [0, 5] : DURATIONS);
    thread.publish(() => {
      onWorkerStart(this.#world, record);
      this.#world.note(`task ${id} in its worker`, { duration, blocks, dies });
    });
    const end = () => (dies ? this.#crash(record) : this.#conclude(record));
    if (!blocks) return new Promise((resolve) => thread.schedule(duration, resolve)).then(end);
    thread.block(duration);
    return end();
  }

  /**
   * Puts results in place of their numbers. A result exists only if a message with it is read,
   * and is the same in every message.
   */
  withResults(data) {
    if (Array.isArray(data)) return data.map((item) => this.withResults(item));
    return this.#results[data?.resultNumber]?.() ?? data;
  }

  #conclude(record) {
    if (record.random.chance(0.15)) throw boom;
    let result;
    return { resultNumber: this.#results.push(() => (result ??= this.#world.produce(record))) - 1 };
  }

  #crash(record) {
    this.#die(record.random);
    return never();
  }
}
