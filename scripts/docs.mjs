/** `npm run docs`: writes the API reference to target/api/, from the doc comments. */

import { join } from 'node:path';
import { root, run } from './run.mjs';
import { setUp } from './setup/index.mjs';

setUp();
run('node', ['scripts/build.mjs']);
// This imports packages that the set-up may only just have installed.
const { readReference } = await import('./build/reference.mjs');

const { typedoc, project } = await readReference();
await typedoc.generateDocs(project, join(root, 'target/api'));
