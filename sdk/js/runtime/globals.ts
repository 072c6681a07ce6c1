// Installs the globals that scripts expect and QuickJS lacks.

import { now } from 'tabwarden:browser/events@0.1.0';
import { AbortController, AbortSignal } from './abort.ts';
import { Buffer } from './buffer.ts';
import { structuredClone } from './clone.ts';
import { console } from './console.ts';
import { installIntl } from './intl.ts';
import { process, queueMicrotask } from './node/process.ts';
import { crypto, random } from './random.ts';
import { trackRejections, watch } from './rejections.ts';
import { prepareStackTrace } from './stack.ts';
import { TextDecoder, TextEncoder } from './text.ts';
import { clearTimeout, setImmediate, setInterval, setTimeout } from './timers.ts';
import { URL, URLSearchParams } from './url.ts';

const globals = {
  $twWatch: watch,
  AbortController,
  AbortSignal,
  Buffer,
  Intl: installIntl(),
  TextDecoder,
  TextEncoder,
  URL,
  URLSearchParams,
  clearImmediate: clearTimeout,
  clearInterval: clearTimeout,
  clearTimeout,
  console,
  crypto,
  fetch: () => Promise.reject(new Error('fetch is not offered: use context.request, which obeys the policy')),
  global: globalThis,
  performance: { now },
  process,
  queueMicrotask,
  setImmediate,
  setInterval,
  setTimeout,
  structuredClone,
};
for (const [name, value] of Object.entries(globals)) {
  Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });
}

Math.random = random;
Object.assign(Error, { prepareStackTrace, stackTraceLimit: 32 });
trackRejections();

// A function's text is evaluated in pages, so it must not show what the linker put into it.
const source = Function.prototype.toString;
Function.prototype.toString = function (this: object) {
  return source.call(this).replaceAll('$twWatch(', '(').replaceAll('$tw.import(', 'import(');
};
