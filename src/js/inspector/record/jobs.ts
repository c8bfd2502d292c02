import type { Task, TaskReport } from '../../index.js';
import { reasonOf } from './counts.js';
import { nameOf, type Source } from './source.js';
import { Timeline } from './timeline.js';

/** Waiting jobs may take only half of these places, so that a backlog cannot hide what runs. */
const MOST_UNFINISHED = 200;
const MOST_FINISHED = 100;
const MOST_STAGES = 12;

/** A task with no parent on record, and its descendants. */
export interface Job {
  readonly _own: Timeline;
  readonly _stages: Timeline[];
  /** Stages that there was no room for. */
  _omitted: number;
  /** How many of its timelines have yet to end. */
  _unsettled: number;
  /** Moves it to the top when it is enrolled, when it starts, and when its first stage does. */
  _order: number;
  _hasStartedStage: boolean;
  _end: number;
}

type Entry = [timeline: Timeline, job: Job];

/** The latest jobs. It holds a task only until that settles. */
export class JobLog {
  readonly _unfinished = new Set<Job>();
  /** A ring. */
  readonly _finished: Job[] = [];
  /** Grows with every change. */
  _version = 0;
  private readonly _entries = new Map<Task, Entry>();
  private _finishedCount = 0;

  _onEnroll(source: Source, task: Task): void {
    const known = this._entries.get(task);
    // A manager tells of a worker task, and then the pool that runs it does.
    if (known) known[0]._source = source;
    else this._admit(source, task, MOST_UNFINISHED / 2, false);
  }

  _onStart(source: Source, task: Task): void {
    const entry = this._entries.get(task) ?? this._admit(source, task, MOST_UNFINISHED, true);
    if (!entry || entry[0]._isRunning()) return;
    const [timeline, job] = entry;
    timeline._run(performance.now());
    this._version++;
    if (timeline._retries || job._hasStartedStage) return;
    job._order = this._version;
    job._hasStartedStage = timeline !== job._own;
  }

  _onRetry(task: Task): void {
    this._entries.get(task)?.[0]._retry(performance.now());
  }

  _onSettle(task: Task): void {
    const entry = this._entries.get(task);
    if (!entry) return;
    const [[timeline, job], now] = [entry, performance.now()];
    this._entries.delete(task);
    this._version++;
    timeline._settle(task.status, now);
    if (--job._unsettled) return;
    job._end = now;
    this._unfinished.delete(job);
    this._finished[this._finishedCount++ % MOST_FINISHED] = job;
  }

  /** Notes what each task waits for, and takes in those whose enrolment went unrecorded. */
  _sample(samples: [Source, TaskReport[]][]): void {
    for (const [timeline] of this._entries.values()) timeline._reason = undefined;
    for (const [source, reports] of samples) {
      for (const report of reports) {
        const { task, state } = report;
        if (state === 'stopping') continue;
        const known = this._entries.get(task);
        // A worker says itself when it has started a call.
        if (state === 'running' && !(known && report.worker !== undefined))
          this._onStart(source, task);
        if (state !== 'waiting') continue;
        const entry = known ?? this._admit(source, task, MOST_UNFINISHED / 2, true);
        if (entry) entry[0]._reason = reasonOf(report);
      }
    }
  }

  /** Tasks may settle unseen from now on. Their jobs stay, to be looked at. */
  _interrupt(): void {
    this._entries.clear();
  }

  /** What became of the unfinished jobs is not known. A sample finds those that are left. */
  _resume(): void {
    this._unfinished.clear();
    this._version++;
  }

  _forgetFinished(): void {
    this._finished.length = this._finishedCount = 0;
    this._version++;
  }

  private _admit(source: Source, task: Task, most: number, isPartial: boolean): Entry | undefined {
    let job = this._jobAbove(task);
    if (job ? !makeRoom(job, isPartial) : this._unfinished.size >= most) return undefined;
    const timeline = new Timeline(source, nameOf(task), performance.now(), isPartial);
    const order = ++this._version;
    job?._stages.push(timeline);
    job ??= {
      _own: timeline,
      _stages: [],
      _omitted: 0,
      _unsettled: 0,
      _order: order,
      _hasStartedStage: false,
      _end: Infinity,
    };
    job._unsettled++;
    const entry: Entry = [timeline, job];
    this._unfinished.add(job);
    this._entries.set(task, entry);
    return entry;
  }

  private _jobAbove(task: Task): Job | undefined {
    // Bounded, or a long chain that is not on record would be walked again for each of its links.
    for (let depth = 0, above = task.parent; above && depth < MOST_STAGES; depth++) {
      const entry = this._entries.get(above);
      if (entry) return entry[1];
      above = above.parent;
    }
    return undefined;
  }
}

/** A stage that has ended gives way. One that was refused at its enrolment is counted only then. */
function makeRoom(job: Job, isSecondTry: boolean): boolean {
  if (job._stages.length < MOST_STAGES) return true;
  const ended = job._stages.findIndex((stage) => stage._outcome);
  if (ended >= 0) job._stages.splice(ended, 1);
  if (!isSecondTry) job._omitted++;
  return ended >= 0;
}
