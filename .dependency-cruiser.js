/** Imports in src/js point one way, type imports included. docs/architecture.md has the picture. */

const BELOW_CORE = ['support/', 'engine/', 'task/'];
const BELOW_CLASSES = [...BELOW_CORE, 'core/', 'queue.ts', 'map/', 'local-queue.ts'];
const WORKER_SHARED = ['support/', 'workers/protocol.ts', 'workers/errors.ts'];

/** What each part may import, besides itself. */
const MAY_IMPORT = {
  'support/': [],
  'engine/': ['support/'],
  'task/': ['support/'],
  'core/': BELOW_CORE,
  'queue.ts': [...BELOW_CORE, 'core/'],
  'map/': [...BELOW_CORE, 'core/'],
  'local-queue.ts': BELOW_CLASSES,
  'pool/': BELOW_CLASSES,
  'group/': BELOW_CLASSES,
  'fetch/(?!index.ts)': [...BELOW_CLASSES, 'pool/'],
  'fetch/index.ts': ['index.ts'],
  'workers/protocol.ts': [],
  'workers/errors.ts': [],
  'workers/thread/': [...WORKER_SHARED, 'engine/generated/constants.ts'],
  'workers/host/': [...BELOW_CLASSES, ...WORKER_SHARED],
  'frames/': [...BELOW_CLASSES, 'workers/host/'],
  'post-task/': ['index.ts'],
  'inspector/': ['support/(is-object|validate).ts', 'index.ts'],
  'inspector/record/': ['index.ts'],
};

const ENTRIES = ['index.ts', 'slim.ts', 'no-wasm.ts'];

const anyOf = (parts) => parts.map((part) => `^src/js/${part}`);

export default {
  forbidden: [
    { name: 'cycle', severity: 'error', from: {}, to: { circular: true } },
    { name: 'unresolved', severity: 'error', from: {}, to: { couldNotResolve: true } },
    {
      name: 'unlisted-part',
      severity: 'error',
      from: { pathNot: anyOf([...Object.keys(MAY_IMPORT), ...ENTRIES]) },
      to: {},
    },
    ...Object.entries(MAY_IMPORT).map(([part, allowed]) => ({
      name: 'upward-import',
      severity: 'error',
      from: { path: anyOf([part]) },
      to: { pathNot: anyOf([part, ...allowed]) },
    })),
  ],
  options: { tsPreCompilationDeps: true, doNotFollow: { path: 'generated' } },
};
