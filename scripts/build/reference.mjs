/** Reads the public API and its doc comments from the source. It needs a build to have run. */

import { join } from 'node:path';
import { Application } from 'typedoc';
import { root } from '../run.mjs';
import { entries } from './entries.mjs';

export async function readReference() {
  const typedoc = await Application.bootstrapWithPlugins({
    entryPoints: entries.map(({ source }) => join(root, `src/js/${source}.ts`)),
    tsconfig: join(root, 'src/js/tsconfig.json'),
    name: 'framelane',
    readme: 'none',
    excludeInternal: true,
    excludeProtected: true,
    disableSources: true,
  });
  const project = await typedoc.convert();
  if (!project) throw new Error('typedoc could not read the source');
  for (const module of project.children ?? []) {
    const entry = entries.find(({ source }) => source.replace('/index', '') === module.name);
    module.name = entry?.specifier ?? module.name;
  }
  return { typedoc, project };
}
