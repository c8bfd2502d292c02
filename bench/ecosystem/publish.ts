/** Builds what the page loads at run time, apart from its own bundle. */
import { copyFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';
import { root, run } from '../../scripts/run.mjs';
import { WASM_TARGET } from '../../scripts/setup/rust.mjs';

/** Writes all of the package, and the thin front, each minified as an application would ship it. */
export async function publishPackage(directory: string): Promise<void> {
  const modules = { framelane: 'framelane', 'thin front': './bench/frames/thin-manager.ts' };
  for (const [name, specifier] of Object.entries(modules)) {
    await build({
      stdin: { contents: `export * from '${specifier}';`, resolveDir: root },
      outfile: join(directory, `${name}.js`),
      bundle: true,
      format: 'esm',
      minify: true,
    });
  }
}

/** Writes `framelane_bench.js` and its wasm. */
export function publishCrate(directory: string): void {
  const crate = join(root, 'bench/ecosystem/rust');
  const target = resolve(root, process.env.CARGO_TARGET_DIR ?? 'target');
  // The workspace's versions, since wasm-bindgen's must equal that of the installed command.
  copyFileSync(join(root, 'Cargo.lock'), join(crate, 'Cargo.lock'));
  const flags = ['--release', '--target', WASM_TARGET, '--target-dir', target];
  run('cargo', ['build', ...flags, '--manifest-path', join(crate, 'Cargo.toml')]);
  const wasm = join(target, WASM_TARGET, 'release/framelane_bench.wasm');
  run('wasm-bindgen', [wasm, '--target', 'web', '--out-dir', directory]);
}
