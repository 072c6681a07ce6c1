// The encoding in which values travel to and from a page's code. `eval.evaluate` in the WIT defines it.

import type * as api from 'tabwarden';
import { URL } from '../runtime/url.ts';
import { string } from './arguments.ts';
import { invalid } from './errors.ts';
import { Finder } from './finder.ts';

/** A value that `waitForFunction` found. */
export class JSHandle<Value> implements api.JSHandle<Value> {
  readonly value: Value;

  constructor(value: Value) {
    this.value = value;
  }

  async jsonValue(): Promise<Value> {
    return this.value;
  }

  async dispose(): Promise<void> {}
}

/** The source of an expression or a function. A method's own source is no expression, so it gains a keyword. */
export function sourceOf(code: unknown): string {
  if (typeof code !== 'function') return string(code, 'pageFunction');
  const source = String(code);
  const isMethod = /^(async\s+)?(?!(function|async)\b)[\w$]+\s*\(/.test(source);
  return isMethod ? source.replace(/^(async\s+)?/, '$1function ') : source;
}

export function encode(value: unknown): string {
  return JSON.stringify(tag(value, new Set()));
}

function tag(value: unknown, ancestors: Set<object>): unknown {
  switch (typeof value) {
    case 'string':
      return value.toWellFormed();
    case 'boolean':
      return value;
    case 'number':
      if (Object.is(value, -0)) return { $type: 'number', value: '-0' };
      return Number.isFinite(value) ? value : { $type: 'number', value: String(value) };
    case 'undefined':
    case 'bigint':
      return { $type: typeof value, value: String(value) };
    case 'object':
      return value && tagObject(value, ancestors);
    default:
      throw invalid(`a ${typeof value} cannot be passed to the page`);
  }
}

function tagObject(value: object, ancestors: Set<object>): unknown {
  if (value instanceof JSHandle) return tag(value.value, ancestors);
  if (value instanceof Finder && 'asElement' in value) return { $type: 'element', value: value.selector };
  if (value instanceof Date) return { $type: 'date', value: value.toISOString() };
  if (value instanceof URL) return { $type: 'url', value: value.href };
  if (value instanceof RegExp) return { $type: 'regexp', value: String(value) };
  if (value instanceof Error) return { $type: 'error', value: value.message };
  if (value instanceof Finder || value instanceof Map || value instanceof Set || ArrayBuffer.isView(value)) {
    throw invalid(`a ${value.constructor.name} cannot be passed to the page: pass plain data or an element handle`);
  }
  if (ancestors.has(value)) throw invalid('a value that contains itself cannot be passed to the page');
  ancestors.add(value);
  const tagged = Array.isArray(value)
    ? Array.from(value, (item) => tag(item, ancestors))
    : mapValues(value, (item) => tag(item, ancestors));
  ancestors.delete(value);
  return Object.hasOwn(value, '$type') ? { $type: 'object', value: tagged } : tagged;
}

export function decode<Value>(json: string): Value {
  const parsed = JSON.parse(json);
  return json.includes('"$type"') ? (untag(parsed) as Value) : parsed;
}

function untag(tagged: unknown): unknown {
  if (typeof tagged !== 'object' || tagged === null) return tagged;
  if (Array.isArray(tagged)) return tagged.map(untag);
  if (!('$type' in tagged)) return mapValues(tagged, untag);
  const { $type, value } = tagged as { $type: string; value: string };
  switch ($type) {
    case 'object':
      return mapValues(Object(value), untag);
    case 'number':
      return Number(value);
    case 'bigint':
      return BigInt(value);
    case 'date':
      return new Date(value);
    case 'url':
      return new URL(value);
    case 'regexp':
      return new RegExp(value.slice(1, value.lastIndexOf('/')), value.slice(value.lastIndexOf('/') + 1));
    case 'error':
      return new Error(value);
    default:
      return undefined;
  }
}

function mapValues(object: object, change: (value: unknown) => unknown): object {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
}
