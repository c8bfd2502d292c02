/** What the page runs and Node describes. Times are in milliseconds. */

export const MANAGERS = 10;
export const SHARED_STEP = 0.1;

/** What the code that awaits tasks does between two of them. */
export const BETWEEN = 1;

export const POOL_STEP = 0.5;
export const POOL_WORKS = ['map', 'ten maps', 'work after an await', 'async generator'];

/** The least that ten pools can do: each takes a step, and waits for a timer. */
export const BARE_LOOPS = 'ten bare loops (floor)';
