/** The pool's end of a journal: a port that holds its messages until it is listened to. */
export class MemoryJournal {
  #events = [];
  #listener;

  get onmessage() {
    return this.#listener;
  }

  set onmessage(listener) {
    this.#listener = listener;
    if (listener) this.#events.forEach(() => this.#deliverSoon());
  }

  /** Takes a `message` or a `messageerror` event. */
  add(event) {
    this.#events.push(event);
    if (this.#listener) this.#deliverSoon();
  }

  close() {}

  #deliverSoon() {
    setTimeout(() => {
      const event = this.#listener && this.#events.shift();
      if (event) this[`on${event.type}`](event);
    });
  }
}
