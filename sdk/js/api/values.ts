// The code and values that a script sends to a page, and the values that it gets back.

import type * as api from 'tabwarden';
import { URL } from '../runtime/url.ts';
import { string } from './arguments.ts';
import { invalid } from './errors.ts';
import { Finder } from './finder.ts';
import { mapped, tagDate, tagFields, tagPrimitive, untag } from './tagged.ts';

/** A copy of a page's value. */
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
  if (typeof value === 'function' || typeof value === 'symbol') {
    throw invalid(`a ${typeof value} cannot be passed to the page`);
  }
  if (typeof value === 'object' && value !== null) return tagObject(value, ancestors);
  return tagPrimitive(typeof value === 'string' ? value.toWellFormed() : value);
}

function tagObject(value: object, ancestors: Set<object>): unknown {
  if (value instanceof JSHandle) return tag(value.value, ancestors);
  if (value instanceof Finder && 'asElement' in value) return { $type: 'element', value: value.selector };
  if (value instanceof Date) return tagDate(value);
  if (value instanceof URL) return { $type: 'url', value: value.href };
  if (value instanceof RegExp) return { $type: 'regexp', value: String(value) };
  if (value instanceof Error) return { $type: 'error', value: value.message };
  if (value instanceof Finder || value instanceof Map || value instanceof Set || ArrayBuffer.isView(value)) {
    throw invalid(`a ${value.constructor.name} cannot be passed to the page: pass plain data or an element handle`);
  }
  if (ancestors.has(value)) throw invalid('a value that contains itself cannot be passed to the page');
  ancestors.add(value);
  const inner = (item: unknown) => tag(item, ancestors);
  const tagged = Array.isArray(value) ? Array.from(value, inner) : tagFields(mapped(value, inner));
  ancestors.delete(value);
  return tagged;
}

export function decode<Value>(json: string): Value {
  const parsed = JSON.parse(json);
  return json.includes('"$type"') ? (untag(parsed, { url: (href) => new URL(href) }) as Value) : parsed;
}
