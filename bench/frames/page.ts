import { serveWorkloads } from '../harness/page.ts';
import { cancel, enroll, promises, steps } from './throughput.ts';
import { slices } from './slices.ts';
import { terminate, waiting } from './waiting.ts';

serveWorkloads({ enroll, cancel, promises, steps, terminate, waiting, slices });
