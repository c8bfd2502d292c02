import { describe, expect, test } from 'vitest';
import { useBrowser } from './browser.js';
import { SLOW, useProject } from './project.js';
import { serveFiles, startServer } from './servers.js';

const EVERY_TASK = { frame: 1, pool: 2, handler: 3, function: 4, posted: 5 };

const open = useBrowser();

/** Each resolves to the URL of the project's page. */
const tools = {
  'Vite dev': (project) => startServer(project, 'vite', ['--host', '127.0.0.1']),

  async 'Vite build'(project) {
    const { stderr } = await project.run('vite', ['build']);
    expect(stderr).toBe('');
    return serveFiles(project.path('dist'));
  },

  async webpack(project) {
    const args = ['./main.js', '--mode=production', '--output-path=webpack', '--fail-on-warnings'];
    // One fixture holds two copies of the package, and tarball.test.js is what judges its size.
    await project.run('webpack', [...args, '--no-performance']);
    return serveWithPage(project, 'webpack');
  },

  // It does not follow `new URL`, so the worker is a second entry point.
  async esbuild(project) {
    const args = [
      '--bundle',
      '--minify',
      '--format=esm',
      '--outdir=esbuild',
      '--log-level=warning',
    ];
    const { stderr } = await project.run('esbuild', ['main.js', 'worker.js', ...args]);
    expect(stderr).toBe('');
    return serveWithPage(project, 'esbuild');
  },
};

function serveWithPage(project, output) {
  project.write(`${output}/index.html`, project.read('index.html'));
  return serveFiles(project.path(output));
}

describe('an application with no configuration', () => {
  const project = useProject('app');

  test.each(Object.keys(tools))('runs every kind of task under %s', async (tool) => {
    expect(await open(await tools[tool](project))).toEqual(EVERY_TASK);
  });

  test('runs every kind of task from a script tag, with the package on another origin', async () => {
    const headers = { 'Access-Control-Allow-Origin': '*' };
    const cdn = await serveFiles(project.path('node_modules/framelane'), headers);
    const { exports } = JSON.parse(project.read('node_modules/framelane/package.json'));
    const toUrl = (_, subpath) => `'${new URL(exports[`.${subpath}`].import, cdn)}'`;
    for (const name of ['main.js', 'tasks.js', 'worker.js']) {
      project.write(`plain/${name}`, project.read(name).replace(/'framelane(.*?)'/g, toUrl));
    }
    expect(await open(await serveWithPage(project, 'plain'))).toEqual(EVERY_TASK);
  });
});

describe('the separate wasm file and the polyfill', () => {
  const project = useProject('slim');

  test.each(['Vite dev', 'Vite build', 'webpack'])('survive %s', async (tool) => {
    expect(await open(await tools[tool](project))).toEqual({ slim: 1, polyfill: 2 });
  });
});

describe('Next.js', () => {
  const project = useProject('app', 'next');

  test('runs tasks on the server and in the page', { timeout: SLOW }, async () => {
    await project.run('next', ['build']);
    const url = await startServer(project, 'next', ['start', '--hostname', '127.0.0.1']);

    const html = await (await fetch(url)).text();
    expect(html).toContain('<main>server: 1 2<p>client component</p></main>');
    expect(await open(url)).toEqual(EVERY_TASK);
  });
});
