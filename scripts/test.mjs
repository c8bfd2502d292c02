/** `npm test`: every check, cheapest first. `BROWSERS=chromium` narrows the browsers. */

import { run } from './run.mjs';
import { setUp } from './setup/index.mjs';

setUp({ browsers: true });
run('node', ['scripts/build.mjs']);
run('node', ['scripts/lint.mjs']);
run('cargo', ['test']);
run('node', ['scripts/test-wasm.mjs']);
run('vitest', ['run']);
