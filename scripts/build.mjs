/** `npm run build`: turns the Rust and TypeScript sources into dist/. */

import { setUp } from './setup/index.mjs';

setUp();
// These import packages that the set-up may only just have installed.
const { buildWasm } = await import('./build/wasm.mjs');
const { buildTranslation } = await import('./build/translate.mjs');
const { writeConstants } = await import('./build/constants.mjs');
const { buildPackage } = await import('./build/package.mjs');

buildWasm();
buildTranslation();
writeConstants();
await buildPackage();
