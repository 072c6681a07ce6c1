import type { Headers } from 'tabwarden:browser/types@0.1.0';
import type * as api from 'tabwarden';
import { Buffer } from '../runtime/buffer.ts';

export function headerValues(headers: Headers, wanted: string): string[] {
  return headers.filter(([name]) => name.toLowerCase() === wanted.toLowerCase()).map(([, value]) => value);
}

export function headerValue(headers: Headers, name: string): string | null {
  const values = headerValues(headers, name);
  return values.length === 0 ? null : values.join(name.toLowerCase() === 'set-cookie' ? '\n' : ', ');
}

/** Headers by their names in lower case. */
export function headerObject(headers: Headers): api.Headers {
  return Object.fromEntries(headers.map(([name]) => [name.toLowerCase(), headerValue(headers, name) ?? '']));
}

export function headerArray(headers: Headers): { name: string; value: string }[] {
  return headers.map(([name, value]) => ({ name, value }));
}

/** A script's headers in the host's form. One that is undefined is left out, which is how scripts remove one. */
export function headerList(headers: api.Headers): Headers {
  return Object.entries(headers).flatMap(([name, value]): Headers => {
    if (value === undefined) return [];
    const values = name.toLowerCase() === 'set-cookie' ? String(value).split('\n') : [String(value)];
    return values.map((each) => [name, each]);
  });
}

/** Replaces the header `name`, which is in lower case, or with no `value` removes it. */
export function withHeader(headers: Headers, name: string, value?: string): Headers {
  const others = headers.filter(([other]) => other.toLowerCase() !== name);
  return value === undefined ? others : [...others, [name, value]];
}

/** Text and bytes go as they are, and anything else as JSON. */
export function payload(data: unknown): { body: Uint8Array; type: string } {
  if (data instanceof Uint8Array) return { body: data, type: 'application/octet-stream' };
  if (typeof data === 'string') return { body: Buffer.from(data), type: 'application/octet-stream' };
  return { body: Buffer.from(JSON.stringify(data)), type: 'application/json' };
}
