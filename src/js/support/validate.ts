import { isObject } from './is-object.js';

/** Returns the value, or its normal form, or throws an error that calls it `name`. */
export type Rule<T> = (value: unknown, name: string) => T;

/** One rule for each option. */
export type Rules<Options> = { [Name in keyof Options]-?: Rule<unknown> };

export function show(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value === 'function') return 'a function';
  if (Array.isArray(value)) return 'an array';
  return isObject(value) ? 'an object' : String(value);
}

export function invalid(name: string, expected: string, value: unknown, Kind = TypeError): Error {
  return new Kind(`${name} must be ${expected}, not ${show(value)}`);
}

/* @__NO_SIDE_EFFECTS__ */
export function satisfying<T>(expected: string, test: (value: unknown) => unknown): Rule<T> {
  return (value, name) => {
    if (!test(value)) throw invalid(name, expected, value);
    return value as T;
  };
}

/* @__NO_SIDE_EFFECTS__ */
export function numeric(expected: string, test: (value: number) => boolean): Rule<number> {
  return (value, name) => {
    if (typeof value !== 'number') throw invalid(name, expected, value);
    if (!test(value)) throw invalid(name, expected, value, RangeError);
    return value;
  };
}

/* @__NO_SIDE_EFFECTS__ */
export function oneOf(...choices: string[]): Rule<string> {
  return satisfying(`one of ${choices.map(show).join(', ')}`, (value) =>
    choices.includes(value as string),
  );
}

/* @__NO_SIDE_EFFECTS__ */
export function countUpTo(most: number): Rule<number> {
  return numeric(
    `a whole number from 1 to ${most}`,
    (value) => value >= 1 && value <= most && Math.floor(value) === value,
  );
}

export const count = countUpTo(Infinity);
export const anyNumber = numeric('a number', (value) => !Number.isNaN(value));
export const nonNegative = numeric('0 or more', (value) => value >= 0);
export const positive = numeric('more than 0', (value) => value > 0);
export const finite = numeric('finite, and 0 or more', (value) => value >= 0 && value < Infinity);
// Rates keep a running sum, in which a larger weight would swallow the small ones.
export const weight = numeric('from 0 to 1e12', (value) => value >= 0 && value <= 1e12);
export const boolean = satisfying('true or false', (value) => typeof value === 'boolean');
export const string = satisfying<string>('a string', (value) => typeof value === 'string');
export const callable = satisfying('a function', (value) => typeof value === 'function');
export const key = satisfying<string | number>(
  'a string or a number',
  (value) => typeof value === 'string' || (typeof value === 'number' && !Number.isNaN(value)),
);

/** Both sets of rules. Unlike a spread, this lets a bundler drop them if they go unused. */
/* @__NO_SIDE_EFFECTS__ */
export function merged<A, B>(first: A, second: B): A & B {
  return { ...first, ...second };
}

/* @__NO_SIDE_EFFECTS__ */
export function picked<All, Name extends keyof All>(rules: All, ...names: Name[]): Pick<All, Name> {
  return Object.fromEntries(names.map((name) => [name, rules[name]])) as Pick<All, Name>;
}

/**
 * Checks options against their rules, and refuses names that have none.
 * The result is a copy without undefined values, so it can be spread over defaults.
 */
export function checked<Options>(
  options: unknown,
  rules: Rules<Options>,
  required: (keyof Options & string)[] = [],
  prefix = '',
): Options {
  if (!isObject(options) || Array.isArray(options)) {
    throw invalid(prefix.slice(0, -1) || 'options', 'an object', options);
  }
  const copy: Record<string, unknown> = {};
  for (const name in options) {
    if (!Object.hasOwn(rules, name)) {
      const known = Object.keys(rules).join(', ');
      throw new TypeError(`unknown option "${prefix}${name}"; the options are ${known}`);
    }
    const value = options[name];
    if (value !== undefined) copy[name] = rules[name as keyof Options](value, prefix + name);
  }
  for (const name of required) copy[name] ??= rules[name](options[name], prefix + name);
  return copy as Options;
}
