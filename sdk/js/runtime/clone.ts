// `structuredClone`.

import { bytesOf } from './text.ts';

export function structuredClone<T>(value: T): T {
  return clone(value, new Map()) as T;
}

function clone(value: unknown, copies: Map<object, unknown>): unknown {
  if (typeof value === 'function' || typeof value === 'symbol' || value instanceof Promise) {
    throw Object.assign(new Error(`${String(value)} could not be cloned.`), { name: 'DataCloneError' });
  }
  if (typeof value !== 'object' || value === null) return value;
  if (copies.has(value)) return copies.get(value);
  const keep = <Copy>(copy: Copy): Copy => {
    copies.set(value, copy);
    return copy;
  };
  if (value instanceof Date) return keep(new Date(value));
  if (value instanceof RegExp) return keep(new RegExp(value));
  if (value instanceof ArrayBuffer) return keep(value.slice(0));
  if (ArrayBuffer.isView(value)) return keep(Reflect.construct(value.constructor, [bytesOf(value).slice().buffer]));
  if (value instanceof Error) {
    const copy = keep(Object.setPrototypeOf(new Error(value.message), Object.getPrototypeOf(value)));
    return Object.defineProperty(copy, 'stack', { value: value.stack });
  }
  if (value instanceof Map) {
    const copy = keep(new Map());
    for (const [key, item] of value) copy.set(clone(key, copies), clone(item, copies));
    return copy;
  }
  if (value instanceof Set) {
    const copy = keep(new Set());
    for (const item of value) copy.add(clone(item, copies));
    return copy;
  }
  const copy = keep(Array.isArray(value) ? new Array(value.length) : {});
  for (const [key, item] of Object.entries(value)) {
    // Assignment would take the key `__proto__` for the prototype.
    Object.defineProperty(copy, key, {
      value: clone(item, copies),
      enumerable: true,
      writable: true,
      configurable: true,
    });
  }
  return copy;
}
