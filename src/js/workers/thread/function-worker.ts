/** The script of the workers that a pool makes when it has no `create`. The build inlines it. */

import { serve } from './serve.js';
import { webPort } from './web-port.js';

serve(webPort(), {});
