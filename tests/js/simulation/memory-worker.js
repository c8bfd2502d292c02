import { Kind } from '../../../src/js/workers/protocol.ts';
import { serve } from '../../../src/js/workers/thread/serve.ts';
import { boom } from '../values.js';
import { MemoryJournal } from './memory-journal.js';
import { Thread } from './thread.js';
import { WorkerHandlers } from './worker-handlers.js';

/** Told the truth, a pool would stop sending ahead, and hardly ever read a journal. */
const REPORTED_CALL_TIME = 0.05;

/** Runs the real worker code behind a port in memory, and fails in every way that a worker can. */
export class MemoryWorker {
  #world;
  #model;
  #thread = new Thread();
  #handlers;
  #pageListeners = new Map();
  #threadListener;
  #toPage = [];
  #toThread = [];

  constructor(world, model) {
    this.#world = world;
    this.#model = model;
    const { between, chance } = world.random;
    if (chance(model.frailty)) throw boom;
    model.workers.add(this);
    world.check(model.workers.size <= model.size, 'a pool has more workers than its size');
    this.#handlers = new WorkerHandlers(world, model, this.#thread, (random) => this.#die(random));
    if (chance(model.frailty)) this.#emit({ type: 'error', preventDefault() {} });
    else if (!chance(model.frailty)) this.#thread.schedule(between(0, 9), () => this.#serve());
  }

  addEventListener(type, listener, { signal }) {
    this.#pageListeners.set(type, (event) => signal.aborted || listener(event));
  }

  postMessage(message, options) {
    const data = structuredClone(message, options);
    const unreadable =
      message[1] === Kind.Run && this.#world.random.chance(this.#model.frailty / 5);
    this.#toThread.push(() =>
      unreadable ? this.#threadListener._onUnreadable() : this.#threadListener._onMessage(data),
    );
    this.#thread.schedule(0, () => this.#toThread.shift()());
  }

  terminate() {
    this.#thread.stop();
    this.#toPage = [];
    this.#model.workers.delete(this);
  }

  #serve() {
    const port = {
      _clock: this.#thread,
      _post: (message, transfer) => this.#post(message, transfer),
      _listen: (listener) => (this.#threadListener = listener),
      _createChannel: () => this.#createChannel(),
      _readMessages: () => new Promise((resolve) => this.#thread.schedule(0, resolve)),
      _holdLock: (then) => then(),
    };
    serve(port, { work: (id, buffer) => this.#handlers.work(id, buffer) });
  }

  #post(message, transfer) {
    const [, kind, outcomes] = message;
    if (kind === Kind.Report) message = message.with(4, (outcomes.length / 2) * REPORTED_CALL_TIME);
    if (kind === Kind.Fatal) this.#world.check(/boom|close|read/.test(message[2]), message[2]);
    // A journal is transferred, not cloned.
    const event = this.#messageEvent(
      kind === Kind.Journal ? message : structuredClone(message, { transfer }),
    );
    this.#thread.publish(() => this.#emit(event));
  }

  #createChannel() {
    const journal = new MemoryJournal();
    const postMessage = (entry) => {
      const unreadable = entry.length > 1 && this.#world.random.chance(0.2);
      const event = unreadable
        ? { type: 'messageerror' }
        : this.#messageEvent(structuredClone(entry));
      this.#thread.publish(() => journal.add(event));
    };
    return { port1: { postMessage, close() {} }, port2: journal };
  }

  #messageEvent(data) {
    const handlers = this.#handlers;
    return {
      type: 'message',
      get data() {
        return handlers.withResults(data);
      },
    };
  }

  #die({ pick }) {
    const uncaught = () => this.#threadListener._onError(boom);
    const close = () => this.#threadListener._onClose('close()');
    const sendUnreadable = () => this.#thread.publish(() => this.#emit({ type: 'messageerror' }));
    pick([uncaught, uncaught, close, sendUnreadable])();
  }

  /** Events take a while, and arrive in order. */
  #emit(event) {
    this.#toPage.push(() => this.#pageListeners.get(event.type)(event));
    setTimeout(() => this.#toPage.shift()?.(), this.#world.random.between(0, 2));
  }
}
