import { serveWorkloads } from '../harness/page.ts';
import { backlog } from './backlog.ts';
import { busyMap, endlessNames } from './inspector.ts';
import { replay } from './replay.ts';
import { rerank } from './rerank.ts';
import { updateByName, updateByNumber } from './update.ts';

serveWorkloads({ updateByName, updateByNumber, replay, backlog, rerank, busyMap, endlessNames });
