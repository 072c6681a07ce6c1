// Deep equality as `expect` judges it, with asymmetric matchers anywhere in the expected value.

import { kindOf, sameItems } from '../../runtime/node/equal.ts';

/** `loose` ignores undefined members and classes, `strict` does not, and `subset` also allows more members. */
export type Mode = 'loose' | 'strict' | 'subset';

type Pair = [received: object, expected: object];

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;

function isAsymmetric(value: unknown): value is { asymmetricMatch(other: unknown): boolean } {
  return isObject(value) && typeof Reflect.get(value, 'asymmetricMatch') === 'function';
}

export function equals(received: unknown, expected: unknown, mode: Mode = 'loose', parents: Pair[] = []): boolean {
  if (isAsymmetric(expected)) return expected.asymmetricMatch(received);
  if (isAsymmetric(received)) return received.asymmetricMatch(expected);
  if (Object.is(received, expected)) return true;
  if (!isObject(received) || !isObject(expected)) return false;
  if (parents.some(([left, right]) => left === received && right === expected)) return true;
  const same = (left: unknown, right: unknown) => equals(left, right, mode, [...parents, [received, expected]]);

  if (mode === 'subset' && kindOf(expected) === '[object Object]' && !(Symbol.iterator in expected)) {
    const has = (key: string | symbol) =>
      key in received && same(Reflect.get(received, key), Reflect.get(expected, key));
    return keysOf(expected).every(has);
  }
  if (kindOf(received) !== kindOf(expected)) return false;
  if (mode === 'strict' && received.constructor !== expected.constructor) return false;
  if (!Object.is(essence(received, mode), essence(expected, mode))) return false;
  if (received instanceof Error) return true;
  if (received instanceof Set || received instanceof Map) return sameItems(received, expected as typeof received, same);
  if (Symbol.iterator in received && Symbol.iterator in expected && !Array.isArray(received)) {
    return same([...(received as Iterable<unknown>)], [...(expected as Iterable<unknown>)]);
  }
  const keys = new Set([...keysOf(received), ...keysOf(expected)]);
  return keys.values().every((key) => {
    if (mode === 'strict' && Object.hasOwn(received, key) !== Object.hasOwn(expected, key)) return false;
    return same(Reflect.get(received, key), Reflect.get(expected, key));
  });
}

function keysOf(value: object): (string | symbol)[] {
  return Reflect.ownKeys(value).filter((key) => Object.prototype.propertyIsEnumerable.call(value, key));
}

/** What a built-in object holds besides its members. */
function essence(value: object, mode: Mode): unknown {
  if (Array.isArray(value)) return mode === 'strict' && value.length;
  if (value instanceof Error) return value.message;
  if (value instanceof ArrayBuffer) return new Uint8Array(value).toHex();
  if (value instanceof RegExp || 'searchParams' in value) return String(value);
  return [Date, Number, String, Boolean].some((type) => value instanceof type) ? value.valueOf() : undefined;
}

export function isClose(received: number, expected: number, digits = 2): boolean {
  return received === expected || Math.abs(received - expected) < 10 ** -digits / 2;
}
