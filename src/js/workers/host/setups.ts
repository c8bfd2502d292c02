import { unsendable } from './outgoing.js';

export interface Setup {
  readonly _name: string;
  readonly _arguments: unknown[];
}

/** What every worker of a pool runs before its first call: the last `setup` of each handler. */
export class Setups {
  /** In the order of the calls. One that is replaced stays until its successor is known to be sound. */
  private _all: Setup[] = [];

  _current(): Setup[] {
    return this._all.filter(
      (setup) => setup === this._all.findLast(({ _name: name }) => name === setup._name),
    );
  }

  /** `run` gives it to the live workers. */
  _add(name: string, args: unknown[], run: (setup: Setup) => Promise<unknown>): Promise<void> {
    const setup = { _name: name, _arguments: snapshot(name, args) };
    const replaced = this._all.filter((other) => other._name === name);
    this._all.push(setup);
    return run(setup).then(() => this._remove(replaced));
  }

  _remove(setups: Setup[]): void {
    this._all = this._all.filter((setup) => !setups.includes(setup));
  }
}

/** Workers that start later must get what the others got. */
function snapshot(name: string, args: unknown[]): unknown[] {
  try {
    return structuredClone(args);
  } catch (cause) {
    throw unsendable(name, cause);
  }
}
