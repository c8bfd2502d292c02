/** What a task keeps in its flags. The garbage collector charges a backlog for every field. */

/** States after `Running` are final. */
export const enum State {
  Waiting = 0,
  Running = 1,
  Done = 2,
  Failed = 3,
  Aborted = 4,
}

export const STATE_BITS = 0b00111;

/** The public name of each state. */
export const STATUSES = ['normal', 'running', 'done', 'error', 'abort'] as const;

/** What the action is called with. */
export const enum Call {
  Bare = 0b00000,
  Single = 0b01000,
  Spread = 0b10000,
  WithTask = 0b11000,
}

export const CALL_BITS = 0b11000;

/** The engine's id takes the remaining bits. */
export const ID_SHIFT = 5;
