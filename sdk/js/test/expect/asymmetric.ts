// Matchers that stand for a value inside an expected one, such as `expect.any(Number)`.

import { equals, isClose } from './equality.ts';
import { show, words } from './matcher.ts';

type Test = (received: unknown, ...given: never[]) => boolean;

const PRIMITIVES = new Map<unknown, string>([
  [BigInt, 'bigint'],
  [Boolean, 'boolean'],
  [Function, 'function'],
  [Number, 'number'],
  [Object, 'object'],
  [String, 'string'],
  [Symbol, 'symbol'],
]);

const TESTS: Record<string, Test> = {
  any: (received, type: new () => unknown) => typeof received === PRIMITIVES.get(type) || received instanceof type,
  anything: (received) => received !== null && received !== undefined,
  arrayContaining: (received, items: unknown[]) =>
    items.every((item) => Array.isArray(received) && received.some((other) => equals(other, item))),
  arrayOf: (received, item: unknown) => Array.isArray(received) && received.every((other) => equals(other, item)),
  closeTo: (received, expected: number, digits?: number) =>
    typeof received === 'number' && isClose(received, expected, digits),
  objectContaining: (received, members: object) =>
    received === Object(received) &&
    Object.entries(members).every(([key, value]) => key in Object(received) && equals(Object(received)[key], value)),
  stringContaining: (received, part: string) => typeof received === 'string' && received.includes(part),
  stringMatching: (received, pattern: string | RegExp) => typeof received === 'string' && received.search(pattern) >= 0,
};

/** Makes `expect.NAME` for each of `tests` and the built-in ones, or `expect.not.NAME`. */
export function asymmetric(tests: Record<string, Test>, isNot: boolean): Record<string, unknown> {
  const make = (name: string, test: Test, given: never[]) => ({
    ...words(`expect.${isNot ? 'not.' : ''}${name}(${given.map(show).join(', ')})`),
    asymmetricMatch: (received: unknown) => test(received, ...given) !== isNot,
  });
  const all = Object.entries({ ...TESTS, ...tests });
  return Object.fromEntries(all.map(([name, test]) => [name, (...given: never[]) => make(name, test, given)]));
}
