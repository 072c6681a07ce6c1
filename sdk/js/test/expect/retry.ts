// Trying again until a condition holds or time runs out.

import { now } from 'tabwarden:browser/events@0.1.0';
import { refuseOptions } from '../../api/arguments.ts';
import { duration } from '../../api/timeouts.ts';
import { sleep } from '../../api/waits.ts';
import { TimeoutError } from '../../runtime/errors.ts';
import { describe } from '../../runtime/exit.ts';
import { Alarm, Skip, withinTest } from '../info.ts';
import { project } from '../project.ts';
import { type Context, misuse, type Result, verdict, words } from './matcher.ts';

export type Pace = { timeout: number; intervals?: number[] };

/** Reading a page changes nothing, so it can be done again soon. */
const PAGE_INTERVALS = [5, 10, 20, 35, 50, 100];
/** A spec's own function may have effects, so it is called no more often than Playwright would. */
export const FUNCTION_INTERVALS = [100, 250, 500, 1000];

/** Calls `attempt` until its `pass` is `wanted` or time is up, and gives its last result. */
export async function retry<Found extends { pass: boolean }>(
  wanted: boolean,
  { timeout, intervals = PAGE_INTERVALS }: Pace,
  attempt: () => Promise<Found>,
): Promise<Found> {
  const end = now() + (withinTest(duration(timeout)) || Number.POSITIVE_INFINITY);
  for (let round = 0; ; round++) {
    const found = await attempt();
    if (found.pass === wanted) return found;
    const left = end - now();
    if (left <= 0) return found;
    await sleep(Math.min(intervals[round] ?? intervals.at(-1) ?? 0, left));
  }
}

/** As `retry`, for a spec's own function, which is left behind if it is still going when time is up. */
export async function retryFunction<Found extends { pass: boolean }>(
  wanted: boolean,
  pace: Pace,
  attempt: () => Promise<Found>,
): Promise<Found> {
  const alarm = new Alarm(pace.timeout);
  let last: Found | undefined;
  const trying = retry(wanted, pace, async () => {
    last = await attempt();
    return last;
  });
  await Promise.race([trying, alarm.rung]).finally(() => alarm.set(0));
  if (!last) throw new TimeoutError(`the function had not ended after ${pace.timeout / 1000} s`);
  return last;
}

export function waited(timeout: number): string {
  return timeout ? `Timeout: ${timeout / 1000} s` : "Timeout: the test's";
}

export async function toPass(this: Context, received: unknown, given: Partial<Pace> = {}): Promise<Result> {
  if (typeof received !== 'function') throw misuse(this, 'a function', received);
  const { timeout = 0, intervals = FUNCTION_INTERVALS, ...unknown } = { ...project.expect.toPass, ...given };
  refuseOptions(unknown);
  const { pass, outcome } = await retryFunction(!this.isNot, { timeout, intervals }, async () => {
    try {
      await received();
      return { pass: true, outcome: 'it passed' };
    } catch (thrown) {
      if (thrown instanceof Skip) throw thrown;
      return { pass: false, outcome: describe(thrown) };
    }
  });
  const evidence = { expected: words('to pass'), received: words(outcome), notes: [waited(timeout)] };
  return verdict(this, pass, { subject: 'function', ...evidence });
}
