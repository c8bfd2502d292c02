/** What the page runs and Node describes. */
import type { Params } from '../harness/protocol.ts';

export const FEATURES = {
  enroll: 'enroll and run',
  cancel: 'enroll and cancel',
  terminate: 'enroll and terminate',
  signal: 'enroll under one signal, and abort it',
  timeouts: 'all running at once, each with a timeout',
  partitions: 'run in partitions of ten',
  backOffs: 'back off partitions of ten, whose limits are learned',
  inspect: 'enroll with ranks, and inspect once for each thousand',
  children: 'enroll under one parent, and cancel it',
  requests: 'ask a map for every result at once',
  listeners: 'add `once` listeners to one queue, and fire them',
};
export type Feature = keyof typeof FEATURES;

export interface FeatureParams extends Params {
  feature: Feature;
}

/** What hears of a task's cancellation. */
export const OBSERVERS = ['promises', 'listeners', 'signals'] as const;
export type Observer = (typeof OBSERVERS)[number];

export interface ObserverParams extends Params {
  observer: Observer;
}
