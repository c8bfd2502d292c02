import { Transfer, worker } from 'workerpool';
import { handlersMoving } from './handlers.ts';

worker(handlersMoving((value, buffers) => new Transfer(value, buffers)));
