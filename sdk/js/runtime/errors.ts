import type { HostError, Outcome } from 'tabwarden:browser/types@0.1.0';
import { frames } from './stack.ts';

/** An operation failed. */
export class BrowserError extends Error {
  /** The kind of failure, such as `denied` or `timeout`. */
  code: string;
  /** Whether the operation took effect. Only `not-started` is safe to repeat. */
  outcome: Outcome;

  constructor(message: string, code: string, outcome: Outcome = 'not-started') {
    super(message);
    this.code = code;
    this.outcome = outcome;
  }
}

/** An operation's deadline passed. */
export class TimeoutError extends BrowserError {
  override name = 'TimeoutError';

  constructor(message: string, outcome: Outcome = 'not-started') {
    super(message, 'timeout', outcome);
  }
}

/** Turns what a WIT function threw into the error that scripts see. `caller` lends it its stack. */
export function fromHost(thrown: unknown, caller?: Error): unknown {
  const payload = (thrown as { payload?: HostError }).payload;
  if (!payload) return thrown;
  const { code, message, outcome } = payload;
  const error = code === 'timeout' ? new TimeoutError(message, outcome) : new BrowserError(message, code, outcome);
  if (caller) error.stack = `${error}${frames(caller)}`;
  return error;
}
