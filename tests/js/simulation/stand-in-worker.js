import { pack } from '../../../src/js/workers/errors.ts';
import { Kind, TAG } from '../../../src/js/workers/protocol.ts';
import { boom } from '../values.js';
import { onWorkerStart } from './checks.js';

/** Speaks the workers' protocol in virtual time, and fails in every way that a worker can. */
export class StandInWorker {
  #world;
  #model;
  #listeners = new Map();
  #timers = new Set();
  #inTransit = [];
  /** The records of the batch's calls that have not ended. The first is under way. */
  #calls = [];
  #outcomes = [];
  #dead = false;

  constructor(world, model) {
    this.#world = world;
    this.#model = model;
    const { between, chance } = world.random;
    if (chance(model.frailty)) throw boom;
    model.workers.add(this);
    world.check(model.workers.size <= model.size, 'a pool has more workers than its size');
    if (chance(model.frailty)) this.#emit('error', { preventDefault() {} });
    else if (!chance(model.frailty)) this.#after(between(0, 9), () => this.#post(Kind.Ready));
  }

  addEventListener(type, listener, { signal }) {
    this.#listeners.set(type, (event) => signal.aborted || listener(event));
  }

  postMessage([, kind, content]) {
    if (this.#dead) return;
    if (kind === Kind.Cancel) return this.#after(0, () => this.#handBack());
    this.#world.check(!this.#calls.length, 'a busy worker was sent another batch');
    const ids = content.filter((_, index) => index % 2).map(([id]) => id);
    this.#calls = ids.map((id) => this.#world.records[id]);
    this.#begin();
  }

  terminate() {
    this.#halt();
    this.#inTransit = [];
    this.#model.workers.delete(this);
  }

  #begin() {
    const { chance, pick } = this.#world.random;
    onWorkerStart(this.#world, this.#calls[0]);
    if (chance(this.#model.frailty)) this.#after(pick([0, 5]), () => this.#die());
    else this.#after(pick([0, 0, 0, 1, 8, 90]), () => this.#end());
  }

  #end() {
    const { chance } = this.#world.random;
    this.#outcomes.push(this.#calls.shift());
    if (this.#calls.length && chance(0.8)) return this.#begin();
    this.#calls = [];
    this.#report(0);
  }

  #handBack() {
    if (!this.#calls.length) return;
    this.#calls.length = 1;
    this.#report(1);
  }

  #report(kept) {
    const world = this.#world;
    const ended = this.#outcomes.splice(0);
    const outcomeOf = (record) =>
      world.random.chance(0.15) ? [true, pack(boom)] : [false, world.produce(record)];
    // A result exists only if its message arrives.
    this.#emit('message', {
      get data() {
        return [TAG, Kind.Report, ended.flatMap(outcomeOf), ended.length * 0.05, kept];
      },
    });
  }

  #die() {
    this.#halt();
    if (this.#world.random.chance(0.3)) return this.#emit('messageerror', {});
    if (this.#outcomes.length) this.#report(Infinity);
    this.#post(Kind.Fatal, 'uncaught error in the worker: boom', 1, pack(boom));
  }

  #halt() {
    this.#dead = true;
    this.#timers.forEach(clearTimeout);
    this.#timers.clear();
  }

  #post(...message) {
    this.#emit('message', { data: [TAG, ...message] });
  }

  /** Events take a while, and arrive in order. */
  #emit(type, event) {
    this.#inTransit.push(() => this.#listeners.get(type)(event));
    setTimeout(() => this.#inTransit.shift()?.(), this.#world.random.between(0, 2));
  }

  #after(delay, action) {
    const timer = setTimeout(() => this.#timers.delete(timer) && action(), delay);
    this.#timers.add(timer);
  }
}
