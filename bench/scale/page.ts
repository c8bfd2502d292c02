import { serveWorkloads } from '../harness/page.ts';
import { hold, complete } from './features.ts';
import { terminate } from './mass-cancel.ts';

serveWorkloads({ hold, complete, terminate });
