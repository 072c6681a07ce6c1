// The encoding in which values travel to and from a page's code. `eval.evaluate` in the WIT defines it.
// Pages run this too, among globals that they may have replaced, so it leans on few.

type Fields = Record<string, unknown>;
/** Makes the values that each side has in a form of its own. */
export type Makers = { url(href: string): unknown; element?(name: string): unknown };

/** A copy of an array or object, with each of its values changed. */
export function mapped(object: object, change: (value: unknown) => unknown): Fields {
  let copy = (Array.isArray(object) ? [] : {}) as Fields;
  for (const key of Object.keys(object)) {
    const value = change((object as Fields)[key]);
    // Assignment would take this key for the prototype.
    if (key === '__proto__') copy = { ...copy, [key]: value };
    else copy[key] = value;
  }
  return copy;
}

/** Wraps an object whose own `$type` would be taken for a tag. */
export function tagFields(fields: Fields): unknown {
  return '$type' in fields ? { $type: 'object', value: fields } : fields;
}

/** What is neither an object nor JSON's own becomes undefined. */
export function tagPrimitive(value: unknown): unknown {
  switch (typeof value) {
    case 'string':
    case 'boolean':
      return value;
    case 'number':
      if (value === 0 && 1 / value < 0) return { $type: 'number', value: '-0' };
      return value * 0 === 0 ? value : { $type: 'number', value: `${value}` };
    case 'bigint':
      return { $type: 'bigint', value: `${value}` };
    default:
      return value === null ? null : { $type: 'undefined' };
  }
}

export function tagDate(date: Date): unknown {
  return { $type: 'date', value: date.toJSON() ?? 'Invalid Date' };
}

export function untag(tagged: unknown, makers: Makers): unknown {
  if (tagged === null || typeof tagged !== 'object') return tagged;
  const { $type, value } = tagged as { $type?: string; value: string };
  switch ($type) {
    case 'undefined':
      return undefined;
    case 'number':
      return Number(value);
    case 'bigint':
      return BigInt(value);
    case 'date':
      return new Date(value);
    case 'regexp':
      return new RegExp(value.slice(1, value.lastIndexOf('/')), value.slice(value.lastIndexOf('/') + 1));
    case 'error':
      return new Error(value);
    case 'url':
    case 'element':
      return makers[$type]?.(value);
    default:
      return mapped($type === 'object' ? Object(value) : tagged, (inner) => untag(inner, makers));
  }
}
