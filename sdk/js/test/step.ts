// `test.step`, which names a part of a test in its failures.

import { refuseOptions } from '../api/arguments.ts';
import { TimeoutError } from '../runtime/errors.ts';
import { Alarm, runningTest, Skip, type TestInfo } from './info.ts';

type StepInfo = { titlePath: string[]; skip(...given: unknown[]): void } & Pick<TestInfo, 'attach'>;
type StepOptions = { box?: boolean; location?: object; timeout?: number };

class SkipStep extends Skip {}

const stepsOf = new WeakMap<object, string[]>();

/** The steps that `thrown` ended, outermost first. */
export function stepsAround(thrown: unknown): string[] {
  return stepsOf.get(Object(thrown)) ?? [];
}

async function run<Result>(title: string, body: (info: StepInfo) => Result, given: StepOptions = {}) {
  // The first two choose which line a report shows, and a failure here shows them all.
  const { box: _box, location: _location, timeout = 0, ...unknown } = given;
  refuseOptions(unknown);
  const info = runningTest('test.step()');
  const titlePath = [...info.titlePath, title];
  const late = new TimeoutError(`the step timed out after ${timeout / 1000} s`);
  const alarm = new Alarm(timeout);
  const skip = (...condition: unknown[]) => {
    if (condition.length === 0 || condition[0]) throw new SkipStep();
  };
  try {
    return await Promise.race([
      body({ titlePath, skip, attach: info.attach.bind(info) }),
      alarm.rung.then(() => Promise.reject(late)),
    ]);
  } catch (thrown) {
    if (thrown instanceof SkipStep) return undefined;
    stepsOf.set(Object(thrown), [title, ...stepsAround(thrown)]);
    throw thrown;
  } finally {
    alarm.set(0);
  }
}

export const step = Object.assign(run, { skip: async (): Promise<void> => {} });
