import { expose, transfer } from 'comlink';
import { handlersMoving } from './handlers.ts';

expose(handlersMoving(transfer));
