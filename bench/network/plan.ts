/** What the page asks for, the server serves and Node judges. Times are in milliseconds. */
import type { Params } from '../harness/protocol.ts';

export interface NetworkParams extends Params {
  /** The server's, with the path of its behaviour. */
  url: string;
  /** For the contenders that need one. */
  concurrency?: number;
}

/** Every contender tries each request this often. */
export const ATTEMPTS = 4;

/** Of a server that refuses: how long it takes over a request that it accepts. */
export const SERVICE = { least: 35, most: 105 };

/** When the server that changes takes fewer requests, counted from its first. */
export const DIP = { from: 1500, until: 3500, limit: 4 };

/** Of the link that all responses share. */
export const LINK = { latency: 30, bytesPerMs: 4000, leastBytes: 20_000, mostBytes: 60_000 };

/** How often an urgent request joins the backlog. */
export const URGENT_INTERVAL = 400;
