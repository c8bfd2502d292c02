/** `npm start`: builds the package and serves the demo. Arguments go to Vite. */

import { run } from './run.mjs';
import { setUp } from './setup/index.mjs';

setUp({ browsers: false });
run('node', ['scripts/build.mjs']);
run('vite', ['www', ...process.argv.slice(2)]);
