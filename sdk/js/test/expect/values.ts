// The matchers that judge a value at once.

import { BrowserError } from '../../runtime/errors.ts';
import { equals, isClose, type Mode } from './equality.ts';
import { type Context, type Matcher, misuse, type Result, show, verdict, words } from './matcher.ts';

type Type = new (...values: never[]) => unknown;

function being(description: string, test: (received: unknown) => boolean): Matcher {
  return function (received: unknown) {
    return verdict(this, test(received), { expected: words(description), received });
  };
}

function equalling(mode: Mode): Matcher {
  return function (received: unknown, expected: unknown) {
    if (mode === 'subset' && received !== Object(received)) throw misuse(this, 'an object', received);
    return verdict(this, equals(received, expected, mode), { expected, received });
  };
}

function comparing(relation: string, test: (received: number, expected: number) => boolean): Matcher {
  return function (received: number, expected: number) {
    for (const value of [received, expected]) {
      if (typeof value !== 'number' && typeof value !== 'bigint') throw misuse(this, 'a number', value);
    }
    return verdict(this, test(received, expected), { relation, expected, received });
  };
}

function items(context: Context, received: unknown): unknown[] {
  if (!(Symbol.iterator in Object(received))) throw misuse(context, 'a string, array or other iterable', received);
  return [...(received as Iterable<unknown>)];
}

function hasText(text: string, expected: string | RegExp): boolean {
  return typeof expected === 'string' ? text.includes(expected) : text.search(expected) >= 0;
}

function isLike(thrown: unknown, expected: unknown): boolean {
  if (expected === undefined) return true;
  if (typeof expected === 'function') return thrown instanceof expected;
  const message = String(Object(thrown).message ?? thrown);
  if (typeof expected === 'string' || expected instanceof RegExp) return hasText(message, expected);
  return 'asymmetricMatch' in Object(expected) ? equals(thrown, expected) : message === Object(expected).message;
}

function toThrow(this: Context, received: unknown, expected?: unknown): Result {
  const wanted = { relation: 'to throw', expected: expected ?? words('anything') };
  const judge = (thrown: unknown) =>
    verdict(this, isLike(thrown, expected), { ...wanted, received: words(`${thrown}`) });
  if (this.promise && received instanceof Error) return judge(received);
  if (typeof received === 'function') {
    try {
      received();
    } catch (thrown) {
      return judge(thrown);
    }
  } else if (!this.promise) {
    throw misuse(this, 'a function', received);
  }
  return verdict(this, false, { ...wanted, received: words('nothing was thrown') });
}

/** Takes a promise, or a function that gives one. Any other failure is thrown on, with `not` as well. */
async function toBeDenied(this: Context, received: unknown, expected: string | RegExp = ''): Promise<Result> {
  if (typeof received !== 'function' && !(received instanceof Promise)) throw misuse(this, 'a promise', received);
  const wanted = { expected: words(expected ? `a denial that says ${show(expected)}` : 'a denial') };
  try {
    await (typeof received === 'function' ? received() : received);
  } catch (thrown) {
    if (!(thrown instanceof BrowserError && thrown.code === 'denied')) throw thrown;
    return verdict(this, hasText(thrown.message, expected), { ...wanted, received: words(thrown.message) });
  }
  return verdict(this, false, { ...wanted, received: words('it was allowed') });
}

export const VALUE_MATCHERS: Record<string, Matcher> = {
  toBe(received: unknown, expected: unknown) {
    const notes =
      received !== expected && equals(received, expected) ? ['they are equal but not the same: use toEqual'] : [];
    return verdict(this, Object.is(received, expected), { expected, received, notes });
  },
  toBeCloseTo(received: number, expected: number, digits?: number) {
    if (typeof received !== 'number') throw misuse(this, 'a number', received);
    return verdict(this, isClose(received, expected, digits), { relation: 'close to', expected, received });
  },
  toBeDefined: being('defined', (received) => received !== undefined),
  toBeDenied,
  toBeFalsy: being('falsy', (received) => !received),
  toBeGreaterThan: comparing('>', (received, expected) => received > expected),
  toBeGreaterThanOrEqual: comparing('>=', (received, expected) => received >= expected),
  toBeInstanceOf(received: unknown, type: Type) {
    return verdict(this, received instanceof type, {
      relation: 'an instance of',
      expected: words(type.name),
      received,
    });
  },
  toBeLessThan: comparing('<', (received, expected) => received < expected),
  toBeLessThanOrEqual: comparing('<=', (received, expected) => received <= expected),
  toBeNaN: being('NaN', Number.isNaN),
  toBeNull: being('null', (received) => received === null),
  toBeTruthy: being('truthy', Boolean),
  toBeUndefined: being('undefined', (received) => received === undefined),
  toContain(received: unknown, expected: unknown) {
    const isText = typeof received === 'string';
    if (isText && typeof expected !== 'string') throw misuse(this, 'a string to look for', expected);
    const pass = isText
      ? received.includes(expected as string)
      : items(this, received).some((item) => item === expected);
    return verdict(this, pass, { relation: 'to contain', expected, received });
  },
  toContainEqual(received: unknown, expected: unknown) {
    const pass = items(this, received).some((item) => equals(item, expected));
    return verdict(this, pass, { relation: 'to contain', expected, received });
  },
  toEqual: equalling('loose'),
  toHaveLength(received: { length?: unknown } | undefined, expected: number) {
    if (typeof received?.length !== 'number') throw misuse(this, 'a value with a length', received);
    const found = words(`length ${received.length}: ${show(received)}`);
    return verdict(this, received.length === expected, { relation: 'length', expected, received: found });
  },
  toHaveProperty(received: unknown, path: string | (string | number)[], ...expected: unknown[]) {
    if (received === null || received === undefined) throw misuse(this, 'an object', received);
    let [value, exists]: [unknown, boolean] = [received, true];
    for (const key of typeof path === 'string' ? (path.match(/[^.[\]]+/g) ?? ['']) : path) {
      exists &&= value !== null && value !== undefined && key in Object(value);
      value = exists ? Object(value)[key] : undefined;
    }
    if (expected.length === 0) return verdict(this, exists, { relation: 'to have', expected: path, received });
    const pass = exists && equals(value, expected[0]);
    return verdict(this, pass, { expected: expected[0], received: value, notes: [`Property: ${show(path)}`] });
  },
  toMatch(received: unknown, expected: string | RegExp) {
    if (typeof received !== 'string') throw misuse(this, 'a string', received);
    return verdict(this, hasText(received, expected), { relation: 'to match', expected, received });
  },
  toMatchObject: equalling('subset'),
  toStrictEqual: equalling('strict'),
  toThrow,
  toThrowError: toThrow,
};
