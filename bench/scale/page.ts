import { serveWorkloads } from '../harness/page.ts';
import { hold, complete } from './features.ts';
import { burst, dropped } from './leftovers.ts';
import { terminate } from './mass-cancel.ts';

serveWorkloads({ hold, complete, terminate, burst, dropped });
