/** `framelane/fetch`. A `Fetcher` shares its engine with the other queues, so it is built with them. */

export { Fetcher, type FetcherOptions, type FetchOptions, HttpError } from '../index.js';
