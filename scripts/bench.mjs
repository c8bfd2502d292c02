/** `npm run bench`: sets up, builds the package, and hands its arguments to bench/main.ts. */

import { run } from './run.mjs';
import { setUp } from './setup/index.mjs';

const args = process.argv.slice(2);
const forwarded = args.filter((arg) => arg !== '--no-build');

setUp({ browsers: true });
// The build's output goes to stderr, so that stdout holds only the results.
if (!args.includes('--no-build')) {
  run(process.execPath, ['scripts/build.mjs'], { stdio: ['inherit', process.stderr, 'inherit'] });
}
try {
  run(process.execPath, ['bench/main.ts', ...forwarded]);
} catch {
  // It has said what went wrong, and a second stack trace would bury that.
  process.exitCode = 1;
}
