import { expose } from '../../../dist/worker.js';

expose({});
throw new Error('no decoder');
