// Remembers answers for the length of one synchronous reading, during which the page cannot change.

let caches: Map<unknown, unknown>[] | undefined;

/** Runs `read` as one pass. It must not change the page. */
export function inOnePass<Result>(read: () => Result): Result {
  if (caches) return read();
  caches = [];
  try {
    return read();
  } finally {
    for (const cache of caches) cache.clear();
    caches = undefined;
  }
}

/** Makes `compute` run once for each key in a pass. Outside a pass it runs every time. */
export function oncePerPass<Key, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  let cache: Map<Key, Value> | undefined;
  return (key) => {
    if (!caches) return compute(key);
    cache ??= new Map();
    const known = cache.get(key);
    if (known !== undefined) return known;
    const value = compute(key);
    if (cache.size === 0) caches.push(cache);
    cache.set(key, value);
    return value;
  };
}
