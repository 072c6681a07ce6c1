// Finds promises that reject with nobody to handle them, which QuickJS does not report.
//
// Both `await` and `then` read a promise's `constructor`, so a getter there sees which are handled.
// The linker passes to `watch` the result of each call that the script does not await on the spot.

const AsyncFunction = (async () => {}).constructor;
const { then } = Promise.prototype;
const handled = new WeakSet<object>();
const rejected: { promise: object; reason: unknown }[] = [];

/** Makes the script fail if `value` is a promise that rejects unhandled. */
export function watch<T>(value: T): T {
  if (value instanceof Promise && Object.getPrototypeOf(value) === Promise.prototype && !handled.has(value)) {
    then.call(value, undefined, (reason: unknown) => rejected.push({ promise: value, reason }));
    handled.delete(value);
  }
  return value;
}

/** Whether anything has awaited `promise`, or called its `then`. */
export function isHandled(promise: object): boolean {
  return handled.has(promise);
}

/** Throws the reason of a rejection that is still unhandled. Call it when no promise job is left. */
export function throwUnhandled(): void {
  for (const { promise, reason } of rejected.splice(0)) {
    if (!handled.has(promise)) throw reason;
  }
}

type Callback = (this: unknown, ...values: unknown[]) => unknown;

/** Makes a method watch the promises of an async callback, as in `rows.forEach(async (row) => …)`. */
function watchCallbacks(prototype: object, name: string): void {
  const original: Callback = Reflect.get(prototype, name);
  Reflect.set(prototype, name, function (this: unknown, callback: Callback, self: unknown) {
    if (!(callback instanceof AsyncFunction)) return original.call(this, callback, self);
    return original.call(this, (...values: unknown[]) => watch(callback.apply(self, values)));
  });
}

export function trackRejections(): void {
  const NativePromise = Promise;
  Object.defineProperty(Promise.prototype, 'constructor', {
    get() {
      handled.add(this);
      return NativePromise;
    },
    set(value) {
      Object.defineProperty(this, 'constructor', { value, writable: true, configurable: true });
    },
  });
  for (const { prototype } of [Array, Map, Set]) watchCallbacks(prototype, 'forEach');
  watchCallbacks(Array.prototype, 'map');
}
