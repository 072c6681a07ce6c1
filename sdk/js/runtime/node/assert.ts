// `node:assert` and `node:assert/strict`.

import { inspect } from '../inspect.ts';
import { deepEqual, equal } from './equal.ts';

type Message = string | Error | undefined;

class AssertionError extends Error {
  override name = 'AssertionError';
  code = 'ERR_ASSERTION';
}

function fail(message: Message = 'Failed'): never {
  throw message instanceof Error ? message : new AssertionError(message);
}

const show = (value: unknown) => inspect(value, { depth: 8 });

/** Makes an assertion about two values, which `relation` puts into words. */
function comparing<Expected>(relation: string, holds: (actual: unknown, expected: Expected) => boolean) {
  return (actual: unknown, expected: Expected, message?: Message): void => {
    if (holds(actual, expected)) return;
    if (message instanceof Error) throw message;
    const error = new AssertionError(message ?? `expected ${show(actual)} ${relation} ${show(expected)}`);
    throw Object.assign(error, { actual, expected });
  };
}

function equalities(strict: boolean) {
  return {
    equal: comparing('to equal', (a, b) => equal(a, b, strict)),
    notEqual: comparing('not to equal', (a, b) => !equal(a, b, strict)),
    deepEqual: comparing('to deeply equal', (a, b) => deepEqual(a, b, strict)),
    notDeepEqual: comparing('not to deeply equal', (a, b) => !deepEqual(a, b, strict)),
  };
}

/** Whether an error fits a class, a test, a pattern, or an object of properties and patterns. */
function fits(error: unknown, expected: unknown): boolean {
  if (expected instanceof RegExp) return expected.test(String(error));
  if (typeof expected === 'function') {
    const isClass = expected === Error || expected.prototype instanceof Error;
    return isClass ? error instanceof expected : expected(error) === true;
  }
  const wanted = expected instanceof Error ? { ...expected, name: expected.name, message: expected.message } : expected;
  return Object.entries(wanted ?? {}).every(([key, value]) => {
    const actual = Object(error)[key];
    return value instanceof RegExp && typeof actual === 'string' ? value.test(actual) : deepEqual(actual, value);
  });
}

function judge(caught: { error: unknown } | undefined, expected: unknown, message: Message): void {
  if (typeof expected === 'string') judge(caught, undefined, expected);
  else if (!caught) fail(message ?? 'Missing expected exception.');
  else comparing('to fit', fits)(caught.error, expected, message);
}

function throws(call: () => unknown, expected?: unknown, message?: Message): void {
  if (typeof call !== 'function') throw new TypeError('assert.throws takes a function');
  let caught: { error: unknown } | undefined;
  try {
    call();
  } catch (error) {
    caught = { error };
  }
  judge(caught, expected, message);
}

type Work = Promise<unknown> | (() => Promise<unknown>);
const begin = (work: Work) => (typeof work === 'function' ? work() : work);

async function rejects(work: Work, expected?: unknown, message?: Message): Promise<void> {
  const caught = await begin(work).then(
    () => undefined,
    (error: unknown) => ({ error }),
  );
  judge(caught, expected, message);
}

const exact = equalities(true);

function assertions(strict: boolean) {
  const ok = (value: unknown, message?: Message): void => {
    if (!value) fail(message ?? `expected ${show(value)} to be truthy`);
  };
  return Object.assign(ok, equalities(strict), {
    AssertionError,
    ok,
    fail,
    throws,
    rejects,
    strictEqual: exact.equal,
    notStrictEqual: exact.notEqual,
    deepStrictEqual: exact.deepEqual,
    notDeepStrictEqual: exact.notDeepEqual,
    match: comparing('to match', (text, pattern: RegExp) => typeof text === 'string' && pattern.test(text)),
    doesNotMatch: comparing('not to match', (text, pattern: RegExp) => typeof text === 'string' && !pattern.test(text)),
    doesNotThrow: (call: () => unknown): void => void call(),
    doesNotReject: async (work: Work): Promise<void> => void (await begin(work)),
  });
}

export const strict = assertions(true);
export const assert = Object.assign(assertions(false), { strict });
