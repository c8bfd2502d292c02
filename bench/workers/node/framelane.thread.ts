import { expose } from 'framelane/worker';
import * as handlers from './handlers.ts';

expose({ ...handlers });
