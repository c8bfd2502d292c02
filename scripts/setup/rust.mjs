/** Finds or installs Rust and the tools that turn it into a tested wasm module. */

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { outputOf, root, run } from '../run.mjs';
import { cache, condaPrefix, findCommand } from './path.mjs';

export const WASM_TARGET = 'wasm32-unknown-unknown';

/** Each tool's conda-forge package. On crates.io it has the command's own name. */
const CONDA_PACKAGES = {
  'wasm-pack': 'wasm-pack',
  geckodriver: 'geckodriver',
};

/** The wasm target, Clippy and rustfmt. Cargo itself refuses a Rust that is too old. */
export function installRust() {
  if (hasRust()) return;
  if (!findCommand('rustup')) {
    throw new Error('Rust with the wasm target is missing. Install rustup: https://rustup.rs');
  }
  run('rustup', ['target', 'add', WASM_TARGET]);
  run('rustup', ['component', 'add', 'clippy', 'rustfmt']);
}

/**
 * Takes conda-forge's builds where it can, since compiling these takes minutes.
 * @param {(keyof typeof CONDA_PACKAGES)[]} commands
 */
export function installTools(commands) {
  const missing = commands.filter((command) => !findCommand(command));
  if (missing.length === 0) return;
  if (findCommand('micromamba')) condaInstall(missing.map((command) => CONDA_PACKAGES[command]));
  else cargoInstall(missing);
}

/** The command refuses a module that was built with any other version of the crate. */
export function installWasmBindgen() {
  const lock = readFileSync(join(root, 'Cargo.lock'), 'utf8');
  const version = /name = "wasm-bindgen"\s+version = "(.+)"/.exec(lock)?.[1];
  if (!version) throw new Error('Cargo.lock does not list wasm-bindgen');
  if (outputOf('wasm-bindgen', ['--version'])?.split(' ')[1] === version) return;
  cargoInstall([`wasm-bindgen-cli@${version}`]);
}

function hasRust() {
  const wasmLibrary = outputOf('rustc', ['--print', 'target-libdir', '--target', WASM_TARGET]);
  return (
    wasmLibrary !== undefined &&
    existsSync(wasmLibrary) &&
    ['clippy', 'fmt'].every((tool) => outputOf('cargo', [tool, '--version']))
  );
}

/** @param {string[]} packages */
function condaInstall(packages) {
  const verb = existsSync(join(condaPrefix, 'conda-meta')) ? 'install' : 'create';
  const options = ['--yes', '--quiet', '--prefix', condaPrefix, '--channel', 'conda-forge'];
  run('micromamba', [verb, ...options, ...packages]);
}

/** @param {string[]} crates */
function cargoInstall(crates) {
  run('cargo', ['install', '--locked', '--root', cache, ...crates]);
}
