import { expose, transfer } from 'framelane/worker';
import { handlersMoving } from './handlers.ts';

expose(handlersMoving(transfer));
