import { now } from '../virtual-time.js';

/**
 * A thread that runs beside the page, in virtual time.
 *
 * Blocking cannot stop the only real thread. So code that blocks runs on at once, with a clock that
 * is ahead of the page's, and what it does is held back until the page has caught up.
 */
export class Thread {
  #effects = [];
  #timers = new Set();
  /** By `Date`, which moves with the timers alone: the page's own work does not delay a thread. */
  #blockedUntil = 0;
  #stopped = false;

  now() {
    return now() + this.#lead;
  }

  block(duration) {
    this.#blockedUntil = Date.now() + this.#lead + duration;
  }

  /** Makes something that the thread does now visible to the page, in order. */
  publish(effect) {
    if (this.#stopped) return;
    if (!this.#lead && !this.#effects.length) return effect();
    this.#effects.push(effect);
    this.#setTimer(this.#lead, () => this.#effects.shift()());
  }

  /** Runs `action` on the thread after `delay`, or else as soon as it is no longer blocked. */
  schedule(delay, action) {
    const whenFree = () => (this.#lead ? this.#setTimer(this.#lead, whenFree) : action());
    this.#setTimer(this.#lead + delay, whenFree);
  }

  stop() {
    this.#stopped = true;
    this.#timers.forEach(clearTimeout);
  }

  get #lead() {
    return Math.max(0, this.#blockedUntil - Date.now());
  }

  #setTimer(delay, action) {
    if (this.#stopped) return;
    const timer = setTimeout(() => this.#timers.delete(timer) && action(), delay);
    this.#timers.add(timer);
  }
}
