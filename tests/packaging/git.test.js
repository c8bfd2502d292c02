import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { cache } from '../../scripts/setup/path.mjs';
import { checkout, SLOW, useEmptyProject } from './project.js';

// Git gives npm the last commit, so these tests do not see uncommitted changes.
const project = useEmptyProject('node');

test('installing from a git URL builds the package', { timeout: SLOW }, async () => {
  // Spares later runs the compiling of the crate's dependencies.
  const env = { CARGO_BUILD_BUILD_DIR: join(cache, 'packaging/cargo') };
  const url = `git+${pathToFileURL(checkout.directory)}`;
  await project.run('npm', ['install', '--prefer-offline', url], { env });

  expect((await project.run('node', ['import.js'])).stdout).toBe('frame pool\n');
});

test("installing a clone's own dependencies builds nothing", { timeout: SLOW }, async () => {
  await project.run('git', ['clone', checkout.directory, 'clone']);
  const { stdout } = await project.run('npm', ['ci', '--omit=dev'], { cwd: project.path('clone') });

  expect(stdout).toContain('prepare');
  expect(existsSync(project.path('clone/dist'))).toBe(false);
});
