// The parts of Node that scripts may import. host/guest/javascript.rs lists the same names for the linker.

import type { AbortSignal } from '../abort.ts';
import { Buffer } from '../buffer.ts';
import { format, inspect } from '../inspect.ts';
import { TextDecoder, TextEncoder } from '../text.ts';
import { clearTimeout, setTimeout } from '../timers.ts';
import { assert, strict } from './assert.ts';
import { crypto } from './crypto.ts';
import { deepEqual } from './equal.ts';
import { fs, promises } from './fs.ts';
import { path } from './path.ts';
import { process } from './process.ts';
import { url } from './url.ts';

function sleep<T>(delay?: number, value?: T, { signal, ref = true }: { signal?: AbortSignal; ref?: boolean } = {}) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const timer = setTimeout(() => resolve(value), delay);
    if (!ref) timer.unref();
    signal?.addEventListener('abort', () => {
      clearTimeout(timer);
      reject(signal.reason);
    });
  });
}

function promisify(call: (...values: unknown[]) => unknown) {
  if (call === setTimeout) return sleep;
  return function (this: unknown, ...values: unknown[]) {
    return new Promise((resolve, reject) => {
      call.call(this, ...values, (error: unknown, value: unknown) => (error ? reject(error) : resolve(value)));
    });
  };
}

const isDeepStrictEqual = (a: unknown, b: unknown) => deepEqual(a, b);

export const nodeModules: Record<string, object> = {
  assert,
  'assert/strict': strict,
  buffer: { Buffer },
  crypto,
  fs,
  'fs/promises': promises,
  path,
  process,
  'timers/promises': { setTimeout: sleep, setImmediate: (value?: unknown) => sleep(0, value) },
  url,
  util: { TextDecoder, TextEncoder, format, inspect, isDeepStrictEqual, promisify },
};
