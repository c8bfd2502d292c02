/**
 * npm's `prepare`, which builds the package for a project that installs it from a git URL.
 * npm also runs it after installing the checkout's own dependencies, where a build is not wanted:
 * the other commands build for themselves, and may be what started that install.
 */

import { realpathSync } from 'node:fs';
import { root } from '../run.mjs';

const project = process.env.npm_config_local_prefix;
if (!project || realpathSync(project) !== realpathSync(root)) await import('../build.mjs');
