import { chance, type Request } from './workload.ts';

/** The server refuses a call that arrives while it is working on this many. */
export const CAPACITY = 12;
const REFUSAL_LATENCY = 40;

/** One try at a request. Times count from the server's start. */
export interface Call {
  request: Request;
  start: number;
  /** Both are missing until the answer. */
  end?: number;
  outcome?: 'served' | 'failed' | 'refused';
}

/** A stand-in for a server with limits, on real timers. It keeps a record of all that it sees. */
export class Server {
  readonly calls: Call[] = [];
  /** Every change in the number of open calls, those about to be refused included. */
  readonly loads: { time: number; load: number }[] = [];
  readonly #opened = performance.now();
  readonly #failureRate: number;
  #working = 0;

  constructor(failureRate: number) {
    this.#failureRate = failureRate;
  }

  get now(): number {
    return performance.now() - this.#opened;
  }

  async send(request: Request, attempt: number): Promise<void> {
    const call: Call = { request, start: this.now };
    this.calls.push(call);
    this.#changeLoad(+1);
    call.outcome = await this.#answer(request, attempt);
    call.end = this.now;
    this.#changeLoad(-1);
    if (call.outcome !== 'served') throw new Error(`request ${request.id} ${call.outcome}`);
  }

  async #answer({ id, latency }: Request, attempt: number): Promise<Call['outcome']> {
    if (this.#working >= CAPACITY) {
      await sleep(REFUSAL_LATENCY);
      return 'refused';
    }
    this.#working++;
    await sleep(latency);
    this.#working--;
    return chance(id, attempt) < this.#failureRate ? 'failed' : 'served';
  }

  #changeLoad(change: number): void {
    this.loads.push({ time: this.now, load: (this.loads.at(-1)?.load ?? 0) + change });
  }
}

function sleep(duration: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, duration));
}
