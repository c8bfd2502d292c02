/** `npm run soak`: sets up, builds the package, and hands its arguments to main.ts. */

import { run } from '../run.mjs';
import { setUp } from '../setup/index.mjs';

const args = process.argv.slice(2);

setUp({ browsers: true });
if (!args.includes('--no-build')) run(process.execPath, ['scripts/build.mjs']);
try {
  run(process.execPath, ['scripts/soak/main.ts', ...args]);
} catch {
  // It has said what went wrong.
  process.exitCode = 1;
}
