export type FailureCode = 'invalid' | 'ambiguous' | 'stale' | 'rejected';

/** A failure that the host reports under its own code. Anything else that is thrown is a bug. */
export class Failure extends Error {
  readonly code: FailureCode;

  constructor(code: FailureCode, message: string) {
    super(message);
    this.code = code;
  }
}
