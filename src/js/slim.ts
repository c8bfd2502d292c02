/** The API of `framelane`, with the wasm as a separate file. */

export * from './index.js';
export { init } from './engine/separate.js';
