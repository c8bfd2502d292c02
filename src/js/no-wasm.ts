/** The API of `framelane`, with its engine compiled to JavaScript. */

export * from './index.js';
