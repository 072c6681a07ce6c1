// How a test ended, in the words that the host shows.

import { describe } from '../runtime/exit.ts';
import { places } from '../runtime/stack.ts';
import type { TestInfo } from './info.ts';
import { stepsAround } from './step.ts';
import type { Test } from './suite.ts';

export type Outcome = 'passed' | 'skipped';

/** An error whose message is the whole report, lines included. */
export function report(message: string): Error {
  return Object.assign(new Error(message), { stack: '' });
}

function explain(thrown: unknown): string {
  const steps = stepsAround(thrown);
  return describe(thrown) + (steps.length > 0 ? `\n  in the step: ${steps.join(' › ')}` : '');
}

/** Gives the host's `TestOutcome`, or throws the report of a failure. */
export function outcomeOf(test: Test, { hasFailed, status, errors }: TestInfo): Outcome {
  if (!hasFailed) return status === 'skipped' ? 'skipped' : 'passed';
  const reasons = errors.length > 0 ? errors.map(explain).join('\n\n') : 'the test was expected to fail, but passed';
  const hasPlace = errors.some((error) => error instanceof Error && places(error).length > 0);
  throw report(hasPlace ? reasons : `${reasons}\n  at ${test.place}`);
}
