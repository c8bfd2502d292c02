import { boom } from '../values.js';
import { now } from '../virtual-time.js';
import { Trace } from './trace.js';

/** What the simulation does on purpose. Any other error is the library's. */
const PROVOKED =
  /boom|timed out after|the worker|its worker|has been disposed|could never start|unknown priority|is only for tasks|had not stopped|its descendants/;

const MAX_DEPTH = 3;

/** Everything that one episode has made, and what it has found wrong. */
export class World {
  faults = [];
  trace = new Trace();
  /** The models of the queues in use, and of every one that there has been. */
  queues = [];
  everyQueue = [];
  /** What is known of each task that had not settled at the last check, and of every one. */
  live = [];
  records = [];
  /** Every result that has to be either used or discarded. */
  results = [];
  /** The promises that have yet to settle, by what they stand for. */
  awaited = new Set();
  /** Whether the source of each map is open. */
  sources = [];
  /** Requests for a job that must go on for them, unless it is interfered with. */
  requests = new Set();
  controller = new AbortController();
  /** The application has stopped interfering, so that the queues can drain. */
  calm = false;
  /** How many operations are under way, one inside another. */
  depth = 0;
  /** Views read through to this, and must assign to it. */
  root = this;

  /** `names` lists each of `operations` as often as it should be picked. */
  constructor({ settings, meddling }, operations, names) {
    Object.assign(this, { random: settings.open(), meddling, operations, names });
  }

  /** A view of the same world that draws from other choices. */
  using(choices) {
    return Object.assign(Object.create(this.root), { random: choices.open() });
  }

  note(...parts) {
    this.trace.add(this.depth, parts);
  }

  check(condition, fault) {
    if (condition) return;
    this.faults.push(`${fault}, at ${now()} ms`);
    this.note('FAULT:', fault);
  }

  checkError(error) {
    const isCancellation = [error, error?.cause].some((each) => each?.name === 'AbortError');
    if (isCancellation || PROVOKED.test(error?.message)) return;
    this.check(false, `unexpected ${error?.stack ?? error}`);
  }

  /** Does one thing, perhaps to `subject`, the task on whose behalf it is called. */
  operate(name, subject) {
    this.note(name);
    this.root.depth++;
    try {
      this.operations[name](this, subject);
    } catch (error) {
      this.note('throws', String(error));
      this.checkError(error);
    }
    this.root.depth--;
  }

  /** Every callback that the library is given calls this. */
  meddle(subject) {
    while (!this.calm && this.depth < MAX_DEPTH && this.random.chance(this.meddling)) {
      this.operate(this.random.pick(this.names), subject);
    }
  }

  meddleAndMaybeThrow(subject) {
    this.meddle(subject);
    if (!this.random.chance(0.03)) return;
    this.note('a callback throws');
    throw boom;
  }

  /** Demands that `promise` settles before the episode ends. */
  await(what, promise, onValue) {
    const entry = { what };
    this.awaited.add(entry);
    promise
      .then(onValue)
      .catch((error) => this.checkError(error))
      .then(() => {
        this.awaited.delete(entry);
        this.meddle();
      });
  }

  /** What is known of one piece of work. Its task is filled in when that is first seen. */
  record(model, options = {}) {
    const { random, records } = this;
    const record = { model, options, random, id: records.length, starts: 0, endings: 0 };
    records.push(record);
    this.markParent(options);
    this.note(`task ${record.id} is for ${model.name}`, this.describe(options));
    return record;
  }

  /** On the task itself, which each attempt's view of it reads and writes too. */
  markParent({ parent }) {
    if (parent) parent.isParent = true;
  }

  /** Options as the trace shows them. */
  describe({ parent, signal, ...options }) {
    if (parent) options.parent = this.nameOf(parent);
    if (signal) options.signal = signal.aborted ? 'aborted' : 'live';
    return options;
  }

  nameOf(task) {
    return `task ${task.recordId}`;
  }

  follow(record, task) {
    record.task = task;
    task.recordId = record.id;
    this.live.push(record);
  }

  produce({ id, model, options, item }) {
    const result = { id, item, kind: model.kind, uses: 0 };
    if (options.discard) this.results.push(result);
    return result;
  }

  someQueue(...kinds) {
    return this.random.pick(this.queues.filter(({ kind }) => kinds.includes(kind)));
  }

  /** Mostly `subject` or a live task, and now and then one that may have settled long ago. */
  someTask(subject) {
    const { chance, pick } = this.random;
    if (subject && chance(0.5)) return subject;
    return pick(chance(0.9) ? this.live : this.records)?.task;
  }
}
