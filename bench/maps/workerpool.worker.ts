import { Transfer, worker } from 'workerpool';
import { decoder } from './decode.ts';

worker(decoder((value, buffers) => new Transfer(value, buffers)));
