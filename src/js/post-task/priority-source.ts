import { Task } from '../index.js';
import { isSignal, PRIORITIES, type TaskPriority } from './arguments.js';
import { TaskPriorityChangeEvent } from './priority-change-event.js';

const sources = new WeakMap<AbortSignal, PrioritySource>();
const collected = new FinalizationRegistry<[Set<object>, object]>(([dependents, reference]) =>
  dependents.delete(reference),
);

/** The priority of one signal, and the tasks and signals that follow it. */
export class PrioritySource {
  /** Never enrolled. The signal's tasks are its children, so the engine moves them with it. */
  readonly parent: Task;
  readonly #signal: AbortSignal;
  /** Where changes come from. A chain of `TaskSignal.any` is flattened to its first link. */
  #root: PrioritySource = this;
  /** Weak, or a long-lived signal would keep every signal that was ever made from it. */
  readonly #dependents = new Set<WeakRef<PrioritySource>>();
  /** Dependents that have had a listener, which must be called though nothing else holds them. */
  readonly #retained = new Set<PrioritySource>();
  #changing = false;

  /** `origin` is a priority to start with, or a source to follow. */
  constructor(signal: AbortSignal, origin: TaskPriority | PrioritySource) {
    this.#signal = signal;
    this.parent = new Task(typeof origin === 'string' ? origin : origin.priority, neverRuns);
    sources.set(signal, this);
    if (typeof origin !== 'string') (this.#root = origin.#root).#adopt(this);
  }

  /** The source of a `TaskSignal`, this package's or the browser's. Nothing else has one. */
  static of(signal: unknown): PrioritySource | undefined {
    return sources.get(signal as AbortSignal) ?? PrioritySource.#mirror(signal);
  }

  /** Like `of`, but never reads the signal's `priority`, which may be what is asking. */
  static known(signal: AbortSignal): PrioritySource | undefined {
    return sources.get(signal);
  }

  static #mirror(signal: unknown): PrioritySource | undefined {
    if (!hasPriority(signal)) return undefined;
    const source = new PrioritySource(signal, signal.priority);
    const follow = () => {
      source.parent.priority = signal.priority;
      source.#changeDependents();
    };
    // Capturing listeners come first, so an ordinary one cannot stop the event short of this.
    signal.addEventListener('prioritychange', follow, { capture: true });
    return source;
  }

  get priority(): TaskPriority {
    return this.parent.priority as TaskPriority;
  }

  /** Moves the tasks, fires the event, and then does the same for each dependent. */
  change(priority: TaskPriority): void {
    if (this.#changing) {
      const message = 'the priority cannot be set while its prioritychange event is being fired';
      throw new DOMException(message, 'NotAllowedError');
    }
    const previousPriority = this.priority;
    if (priority === previousPriority) return;
    this.#changing = true;
    this.parent.priority = priority;
    this.#signal.dispatchEvent(new TaskPriorityChangeEvent('prioritychange', { previousPriority }));
    this.#changeDependents();
    this.#changing = false;
  }

  /** Keeps the signal for as long as its priority can change. */
  retain(): void {
    this.#root.#retained.add(this);
  }

  #adopt(dependent: PrioritySource): void {
    const reference = new WeakRef(dependent);
    collected.register(dependent, [this.#dependents.add(reference), reference]);
  }

  #changeDependents(): void {
    for (const dependent of this.#dependents) dependent.deref()?.change(this.priority);
  }
}

function hasPriority(value: unknown): value is AbortSignal & { priority: TaskPriority } {
  return (
    isSignal(value) && 'priority' in value && PRIORITIES.includes(value.priority as TaskPriority)
  );
}

function neverRuns(): void {}
