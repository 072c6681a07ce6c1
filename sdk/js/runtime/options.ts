import type { Options, Value } from 'tabwarden:browser/types@0.1.0';

/** Spells an object as the host's list of options. A key whose value is undefined or null is left out. */
export function options(object?: object | null): Options {
  const list: Options = [];
  for (const [name, value] of Object.entries(object ?? {})) {
    if (value !== undefined && value !== null) list.push([name, spell(name, value)]);
  }
  return list;
}

function spell(name: string, value: unknown): Value {
  if (typeof value === 'boolean') return { tag: 'flag', val: value };
  if (typeof value === 'number') return { tag: 'number', val: value };
  if (typeof value === 'string') return { tag: 'text', val: value };
  if (value instanceof Uint8Array) return { tag: 'bytes', val: value };
  if (typeof value !== 'object') throw new TypeError(`the option ${name} cannot be a ${typeof value}`);
  return { tag: 'json', val: JSON.stringify(value) };
}
