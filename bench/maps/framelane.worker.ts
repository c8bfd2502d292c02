import { expose, transfer } from 'framelane/worker';
import { decoder } from './decode.ts';

expose(decoder(transfer));
