// Deep equality, as `node:assert` judges it.

/** Whether two values have the same structure. Unless `strict`, prototypes do not count and `==` compares. */
export function deepEqual(a: unknown, b: unknown, strict = true, parents: [object, object][] = []): boolean {
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return equal(a, b, strict);
  if (a === b || parents.some(([left, right]) => left === a && right === b)) return true;
  if (strict ? Object.getPrototypeOf(a) !== Object.getPrototypeOf(b) : kindOf(a) !== kindOf(b)) return false;
  const same = (left: unknown, right: unknown) => deepEqual(left, right, strict, [...parents, [a, b]]);
  if ((a instanceof Map || a instanceof Set) && !sameItems(a, b as typeof a, same)) return false;
  const keys = Object.keys(a);
  return (
    Object.is(hidden(a), hidden(b)) &&
    keys.length === Object.keys(b).length &&
    keys.every((key) => Object.hasOwn(b, key) && same(Reflect.get(a, key), Reflect.get(b, key)))
  );
}

export function equal(a: unknown, b: unknown, strict: boolean): boolean {
  // biome-ignore lint/suspicious/noDoubleEquals: this is what the loose assertions mean.
  return Object.is(a, b) || (!strict && a == b);
}

/** Whether each item has one of its own on the other side, in any order. */
export function sameItems(
  left: Iterable<unknown>,
  right: Iterable<unknown>,
  same: (a: unknown, b: unknown) => boolean,
) {
  const unmatched = [...right];
  for (const item of left) {
    const at = unmatched.findIndex((other) => same(item, other));
    if (at < 0) return false;
    unmatched.splice(at, 1);
  }
  return unmatched.length === 0;
}

export const kindOf = (value: object) => Object.prototype.toString.call(value);

/** What a built-in object holds besides its enumerable properties. */
function hidden(value: object): unknown {
  if (Array.isArray(value)) return value.length;
  if (value instanceof ArrayBuffer) return new Uint8Array(value).toHex();
  if (value instanceof RegExp || value instanceof Error || 'searchParams' in value) return String(value);
  const primitive = value instanceof Object && typeof value.valueOf === 'function' ? value.valueOf() : undefined;
  return typeof primitive === 'object' ? undefined : primitive;
}
