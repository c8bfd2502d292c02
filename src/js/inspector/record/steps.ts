import type { Task } from '../../index.js';
import { nameOf, type Source } from './source.js';

const MOST_NAMES = 5;

export interface Step {
  readonly _source: Source;
  readonly _name: string;
  _duration: number;
}

/** The names whose steps have been longest, each with its longest. */
export class LongestSteps {
  /** Longest first. */
  readonly _steps: Step[] = [];

  _add(source: Source, task: Task, duration: number): void {
    const steps = this._steps;
    if (duration <= (steps[MOST_NAMES - 1]?._duration ?? -1)) return;
    const name = nameOf(task);
    const known = steps.find((step) => step._name === name && step._source === source);
    if (known && duration <= known._duration) return;
    if (known) known._duration = duration;
    else steps.push({ _source: source, _name: name, _duration: duration });
    steps.sort((a, b) => b._duration - a._duration).splice(MOST_NAMES);
  }
}
