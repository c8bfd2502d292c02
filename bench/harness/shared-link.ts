/** A link of fixed bandwidth, which the responses under way share equally. */
import type { Writable } from 'node:stream';

const TICK = 2;

export class SharedLink {
  /** What each response has yet to send. */
  readonly #sending = new Map<Writable, Uint8Array>();
  readonly #latency: number;
  readonly #bytesPerMs: number;
  #isTicking = false;

  constructor(latency: number, bytesPerMs: number) {
    this.#latency = latency;
    this.#bytesPerMs = bytesPerMs;
  }

  /** A response that is closed before its end takes no more of the link. */
  send(response: Writable, body: Uint8Array): void {
    const timer = setTimeout(() => {
      this.#sending.set(response, body);
      if (!this.#isTicking) this.#tickAfter(performance.now());
    }, this.#latency);
    response.on('close', () => {
      clearTimeout(timer);
      this.#sending.delete(response);
    });
  }

  #tickAfter(last: number): void {
    this.#isTicking = this.#sending.size > 0;
    if (!this.#isTicking) return;
    setTimeout(() => {
      const now = performance.now();
      this.#share((now - last) * this.#bytesPerMs);
      this.#tickAfter(now);
    }, TICK);
  }

  /** Shortest first, so that what one has no use for goes to the others. */
  #share(bytes: number): void {
    const waiting = [...this.#sending].sort(([, a], [, b]) => a.length - b.length);
    for (const [index, [response, rest]] of waiting.entries()) {
      const part = rest.subarray(0, Math.ceil(bytes / (waiting.length - index)));
      bytes -= part.length;
      response.write(part);
      this.#sending.set(response, rest.subarray(part.length));
      if (part.length < rest.length) continue;
      this.#sending.delete(response);
      response.end();
    }
  }
}
