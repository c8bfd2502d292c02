/** The script of the workers that a pool makes when it has no `create`. The build inlines it. */

import { ownPort } from './own-port.js';
import type { Port } from './port.js';
import { serve } from './serve.js';

serve(ownPort() as Port, {});
