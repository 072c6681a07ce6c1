// The ways in which a script ends.

import { exit } from 'tabwarden:browser/runner-exit@0.1.0';
import { BrowserError } from './errors.ts';
import { inspect } from './inspect.ts';
import { places } from './stack.ts';

const MAX_PLACES = 5;
const MAX_CAUSES = 5;

/** The part of Node's `process` that says how the script ends. */
export const status: { exitCode?: number | string } = {};

/** Ends the run with `value` as its result, unless the script has set a failing exit code. */
export function finish(value: unknown): never {
  if (status.exitCode) exit({ tag: 'err', val: `the script exited with status ${status.exitCode}` });
  return exit({ tag: 'ok', val: JSON.stringify(value, toJson) ?? 'null' });
}

/** Refuses what JSON would write as `{}`, which would lose what the script meant to give. */
function toJson(key: string, value: unknown): unknown {
  // Half a surrogate pair would be written as an escape that other programs refuse.
  if (typeof value === 'string') return value.toWellFormed();
  if (typeof value !== 'object') return value;
  const where = key ? `at "${key}"` : 'itself';
  if (value instanceof Promise) throw new TypeError(`the result holds a promise (${where}): await it`);
  if (value instanceof Map || value instanceof Set) {
    throw new TypeError(`the result holds a Map or Set (${where}), which JSON lacks: make it an array or object`);
  }
  return value;
}

/** Ends the run with what the script threw. */
export function fail(thrown: unknown): never {
  let message = 'the script threw a value that cannot be shown';
  try {
    message = describe(thrown);
  } finally {
    exit({ tag: 'err', val: message });
  }
}

/** What was thrown, with the lines that it came from and its causes. */
export function describe(thrown: unknown, causes = MAX_CAUSES): string {
  if (!(thrown instanceof Error)) return `the script threw ${inspect(thrown)}`;
  const isPlain = thrown instanceof BrowserError || (thrown.name === 'Error' && thrown.message);
  const lines = [
    isPlain ? thrown.message : String(thrown),
    ...places(thrown)
      .slice(0, MAX_PLACES)
      .map((at) => `at ${at}`),
  ];
  const inner = thrown instanceof AggregateError ? thrown.errors.slice(0, causes) : [thrown.cause];
  for (const cause of causes > 0 ? inner : []) {
    if (cause !== undefined) lines.push(`caused by: ${describe(cause, causes - 1)}`);
  }
  return lines.join('\n  ');
}
