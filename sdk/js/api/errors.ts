// Errors that arise in this layer, in the same shape as the host's.

import { BrowserError } from '../runtime/errors.ts';

export function invalid(message: string): BrowserError {
  return new BrowserError(message, 'invalid');
}

/** Runs a member of several steps, whose later ones have lost the script's line: QuickJS has no async stacks. */
export async function inSteps<Result>(steps: () => Promise<Result>): Promise<Result> {
  const { stack } = new Error();
  try {
    return await steps();
  } catch (error) {
    throw error instanceof BrowserError ? Object.assign(error, { stack }) : error;
  }
}

/** Makes a rejection handler that gives `value` for failures with one of `codes`, and rethrows the others. */
export function recover<Value>(codes: string[], value: Value): (error: unknown) => Value {
  return (error) => {
    if (error instanceof BrowserError && codes.includes(error.code)) return value;
    throw error;
  };
}
