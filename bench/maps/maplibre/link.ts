/** A fixed bandwidth, in equal shares for the responses under way. */
import type { Writable } from 'node:stream';

const TICK = 4;

export class Link {
  /** What each response has yet to send. */
  readonly #unsent = new Map<Writable, Uint8Array>();
  readonly #bytesPerMillisecond: number;
  readonly #timer = setInterval(() => this.#tick(), TICK);
  #lastTick = performance.now();

  constructor(megabitsPerSecond: number) {
    this.#bytesPerMillisecond = (megabitsPerSecond * 1000) / 8;
  }

  /** A response that is aborted gives up its share. */
  send(response: Writable, body: Uint8Array): void {
    this.#unsent.set(response, body);
    response.on('close', () => this.#unsent.delete(response));
  }

  close(): void {
    clearInterval(this.#timer);
  }

  #tick(): void {
    const now = performance.now();
    let allowance = (now - this.#lastTick) * this.#bytesPerMillisecond;
    this.#lastTick = now;
    // Shortest first, so that what one leaves of its share goes to the others.
    const responses = [...this.#unsent].sort(([, a], [, b]) => a.length - b.length);
    for (const [index, [response, body]] of responses.entries()) {
      const share = Math.min(body.length, Math.round(allowance / (responses.length - index)));
      allowance -= share;
      if (share < body.length) {
        response.write(body.subarray(0, share));
        this.#unsent.set(response, body.subarray(share));
      } else {
        response.end(body);
        this.#unsent.delete(response);
      }
    }
  }
}
