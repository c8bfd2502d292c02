/** The package's entry points. */

/**
 * @typedef {object} Entry
 * @property {string} specifier What users import.
 * @property {string} source Its path in src/js, without the extension.
 * @property {string} output Its path in dist, without the extension.
 * @property {string[]} [external] Imports of other entry points, which must not be copied into it.
 */

/** @type {Entry[]} */
export const entries = [
  { specifier: 'framelane', source: 'index', output: 'index' },
  { specifier: 'framelane/slim', source: 'slim', output: 'slim' },
  { specifier: 'framelane/no-wasm', source: 'no-wasm', output: 'no-wasm' },
  { specifier: 'framelane/worker', source: 'workers/thread/index', output: 'worker' },
  {
    specifier: 'framelane/fetch',
    source: 'fetch/index',
    output: 'fetch/index',
    external: ['../index.js'],
  },
  {
    specifier: 'framelane/inspector',
    source: 'inspector/index',
    output: 'inspector/index',
    external: ['../index.js'],
  },
  {
    specifier: 'framelane/post-task',
    source: 'post-task/index',
    output: 'post-task/index',
    external: ['../index.js'],
  },
  {
    specifier: 'framelane/post-task/polyfill',
    source: 'post-task/polyfill',
    output: 'post-task/polyfill',
    external: ['./index.js'],
  },
];
