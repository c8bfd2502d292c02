import { expose } from '../../../dist/worker.js';

await new Promise((resolve) => setTimeout(resolve, 100));
expose({ echo: (value) => value });
