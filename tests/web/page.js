const { document } = globalThis;

/** Watches what is asked of the real page, until it is restored. */
export class Page {
  /** The delay of every timer that was set. */
  delays = [];
  /** What is calling back now. */
  caller = 'other';
  #pending = { frame: new Set(), listener: new Set(), timer: new Set() };
  #undo = [];
  #setTimeout = setTimeout.bind(globalThis);

  constructor() {
    this.#watch('frame', 'requestAnimationFrame', 'cancelAnimationFrame');
    this.#watch('timer', 'setTimeout', 'clearTimeout');
    for (const [name, record] of [
      ['addEventListener', 'add'],
      ['removeEventListener', 'delete'],
    ]) {
      const real = document[name].bind(document);
      this.#replace(document, name, (type, listener) => {
        this.#pending.listener[record](listener);
        real(type, listener);
      });
    }
  }

  /** The kind of each request that is outstanding. */
  get pending() {
    return Object.entries(this.#pending)
      .flatMap(([kind, requests]) => [...requests].map(() => kind))
      .join(' ');
  }

  sleep(time) {
    return new Promise((resolve) => this.#setTimeout(resolve, time));
  }

  setHidden(hidden) {
    this.#replace(document, 'hidden', hidden);
    document.dispatchEvent(new Event('visibilitychange'));
  }

  stopFrames() {
    this.#replace(globalThis, 'requestAnimationFrame', () => 0);
  }

  removeFrames() {
    this.#replace(globalThis, 'requestAnimationFrame', undefined);
  }

  restore() {
    for (const undo of this.#undo.reverse()) undo();
  }

  #watch(kind, requestName, cancelName) {
    const pending = this.#pending[kind];
    const [request, cancel] = [globalThis[requestName], globalThis[cancelName]];
    this.#replace(globalThis, requestName, (callback, delay) => {
      if (kind === 'timer') this.delays.push(delay);
      const handle = request((...args) => {
        pending.delete(handle);
        this.caller = kind;
        callback(...args);
        this.caller = 'other';
      }, delay);
      pending.add(handle);
      return handle;
    });
    this.#replace(globalThis, cancelName, (handle) => {
      pending.delete(handle);
      cancel(handle);
    });
  }

  #replace(target, name, value) {
    const before = Object.getOwnPropertyDescriptor(target, name);
    Object.defineProperty(target, name, { value, configurable: true, writable: true });
    this.#undo.push(() =>
      before ? Object.defineProperty(target, name, before) : delete target[name],
    );
  }
}

/** Stands in for an `XRSession`: frames come when the test says, until it ends. */
export class Session {
  #callbacks = new Set();
  #ended = false;

  get pending() {
    return this.#callbacks.size;
  }

  requestAnimationFrame(callback) {
    if (this.#ended) throw new Error('the session has ended');
    this.#callbacks.add(callback);
    return callback;
  }

  cancelAnimationFrame(callback) {
    if (this.#ended) throw new Error('the session has ended');
    this.#callbacks.delete(callback);
  }

  frame() {
    const callbacks = this.#callbacks;
    this.#callbacks = new Set();
    for (const callback of callbacks) callback(performance.now());
  }

  end() {
    this.#ended = true;
  }
}
