/** What a map asks of a scheduler: a moving view, a busy frame, and many jobs to re-rank. */
import type { Suite } from '../harness/session.ts';
import { auto } from './backlog-case.ts';
import { inspector } from './inspector-case.ts';
import { maplibreOver } from './maplibre/case.ts';
import { tiles } from './replay-case.ts';
import { rerank } from './rerank-case.ts';
import { update } from './update-case.ts';

export const suite: Suite = {
  tiles,
  auto,
  rerank,
  update,
  inspector,
  maplibre: maplibreOver('HTTP/2'),
  'maplibre-http1': maplibreOver('HTTP/1.1'),
};
