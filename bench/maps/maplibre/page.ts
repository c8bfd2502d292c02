import { serveWorkloads } from '../../harness/page.ts';
import { pans } from './pans.ts';

serveWorkloads({ pans });
