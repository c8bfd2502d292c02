/** Empty projects outside the checkout, into which the package is installed as users install it. */

import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll } from 'vitest';
import { root } from '../../scripts/run.mjs';
import { cache, extendPath } from '../../scripts/setup/path.mjs';

extendPath();

/** For whatever may download or compile. */
export const SLOW = 900_000;

const here = join(root, 'tests/packaging');
const lock = fs.readFileSync(join(here, 'tools/package-lock.json'));

/** The tools are installed here once, and the projects below it find them as in a monorepo. */
const tools = join(
  cache,
  'packaging',
  createHash('sha256').update(lock).digest('hex').slice(0, 12),
);

/** Without what this test run and its npm have set, which a user's shell would not have. */
export const environment = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(VITEST|NODE_ENV$|NODE_PATH$|npm_config_local_prefix$)/.test(name),
    ),
  ),
  PATH: [join(tools, 'node_modules/.bin'), process.env.PATH].join(delimiter),
  NEXT_TELEMETRY_DISABLED: '1',
  NO_COLOR: '1',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
  npm_config_update_notifier: 'false',
};

class Folder {
  constructor(directory) {
    this.directory = directory;
  }

  path(name) {
    return join(this.directory, name);
  }

  read(name) {
    return fs.readFileSync(this.path(name), 'utf8');
  }

  write(name, contents) {
    fs.mkdirSync(dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), contents);
  }

  /** Resolves to what the command printed, and rejects with that if it fails. */
  async run(command, args = [], { env, ...options } = {}) {
    const settings = { cwd: this.directory, env: { ...environment, ...env }, ...options };
    try {
      return await promisify(execFile)(command, args, settings);
    } catch (cause) {
      throw new Error(`${cause.message}\n${cause.stdout}`, { cause });
    }
  }
}

export const checkout = new Folder(root);

async function installTools() {
  const installed = join(tools, 'node_modules/.package-lock.json');
  if (fs.existsSync(installed)) return;
  fs.cpSync(join(here, 'tools'), tools, { recursive: true });
  await new Folder(tools).run('npm', ['ci', '--include=dev', '--ignore-scripts']);
}

/**
 * Gives the tests of the enclosing block a project that holds those folders of fixtures/.
 * Its files exist only while they run.
 */
export function useEmptyProject(...fixtures) {
  const project = new Folder(join(tools, `project-${crypto.randomUUID()}`));
  beforeAll(async () => {
    await installTools();
    project.write('package.json', '{ "private": true, "type": "module" }');
    for (const fixture of fixtures) {
      fs.cpSync(join(here, 'fixtures', fixture), project.directory, { recursive: true });
    }
  }, SLOW);
  afterAll(() => fs.rmSync(project.directory, { recursive: true, force: true }));
  return project;
}

/** The same, with the packed tarball installed. Its path is the project's `tarball`. */
export function useProject(...fixtures) {
  const project = useEmptyProject(...fixtures);
  beforeAll(async () => {
    // dist/ is built already.
    const pack = ['pack', '--ignore-scripts', '--json', '--pack-destination', project.directory];
    const [{ filename }] = JSON.parse((await checkout.run('npm', pack)).stdout);
    project.tarball = project.path(filename);
    await project.run('npm', ['install', '--no-package-lock', project.tarball]);
  });
  return project;
}
