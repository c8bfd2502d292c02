import { serveWorkloads } from '../harness/page.ts';
import { backlog } from './backlog.ts';
import { replay } from './replay.ts';
import { rerank } from './rerank.ts';

serveWorkloads({ replay, backlog, rerank });
