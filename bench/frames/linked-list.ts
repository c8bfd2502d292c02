/**
 * The least that a frame-budgeted queue can do in plain JS: no status, events, error handling
 * or fairness. It shows the floor, and is not a peer.
 */
import type { Level, Scheduling } from './scheduling.ts';

const BUDGET = 3;

/** A link in a ring. Each priority's ring has one link with no action, as its head. */
class Link {
  previous: Link = this;
  next: Link = this;
  /** Returning true keeps the link in place for another turn. */
  readonly action: (() => unknown) | undefined;

  constructor(action?: () => unknown) {
    this.action = action;
  }
}

function unlink(link: Link): void {
  link.previous.next = link.next;
  link.next.previous = link.previous;
}

export function linkedList(): Scheduling<Link> {
  const heads = [new Link(), new Link(), new Link()] as const;
  let awake = false;

  function slice(): void {
    const end = performance.now() + BUDGET;
    for (const head of heads) {
      for (let link = head.next; link.action; link = head.next) {
        if (link.action() !== true) unlink(link);
        if (performance.now() >= end) return void requestAnimationFrame(slice);
      }
    }
    awake = false;
  }

  function append(action: () => unknown, level: Level = 1): Link {
    const head = heads[level];
    const link = new Link(action);
    link.previous = head.previous;
    link.next = head;
    head.previous.next = link;
    head.previous = link;
    if (!awake) requestAnimationFrame(slice);
    awake = true;
    return link;
  }

  return {
    post: append,
    postCancellable: append,
    cancel: unlink,
    run: (action) => new Promise((resolve) => append(() => resolve(action()))),
    iterate: (steps) =>
      new Promise((resolve) => {
        const iterator = steps();
        append(() => !iterator.next().done || resolve());
      }),
  };
}
