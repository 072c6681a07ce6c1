// Runs tests in order, with their hooks and fixtures. A failure ends the instance, as it ends a worker of Playwright's.

import { sleep } from '../api/waits.ts';
import { tell } from '../runtime/progress.ts';
import { isHandled } from '../runtime/rejections.ts';
import { type Body, type Fixtures, releaseShared, type TearDown } from './fixtures.ts';
import { Alarm, type Attempt, setRunning, TestInfo, type Worker } from './info.ts';
import { type Outcome, outcomeOf, report } from './report.ts';
import type { Annotation, Group, Test } from './suite.ts';

export type RunRequest = Worker & { tests: Attempt[] };

/** How long an operation that was under way when time ran out has, to say what it was waiting for. */
const LAST_WORD_MS = 2000;

/** The groups between their `beforeAll` and `afterAll` hooks, with what the former said of all their tests. */
const entered = new Map<Group, Annotation[]>();

/** One test, from its first hook to its last. */
class Run {
  readonly #test: Test;
  readonly #info: TestInfo;
  readonly #fixtures: Fixtures;
  /** The tests that this instance has yet to run. */
  readonly #later: Test[];
  /** The group whose `beforeAll` hook failed. */
  #broken: Group | undefined;

  constructor(test: Test, info: TestInfo, later: Test[]) {
    this.#test = test;
    this.#info = info;
    this.#fixtures = test.fixtures();
    this.#later = later;
  }

  async perform(): Promise<void> {
    const [{ groups }, info] = [this.#test, this.#info];
    const outward = groups.toReversed();
    await this.#part(() => this.#begin());
    for (const group of groups) if (info.status === 'passed') await this.#enter(group);
    const hasBegun = info.status === 'passed';
    if (hasBegun) {
      this.#restartClock();
      await this.#part(() => this.#main());
    }

    // The host takes its screenshot now, before any hook closes the page.
    if (info.hasFailed) await this.#tellOfFailure();
    this.#restartClock();
    for (const hook of hasBegun ? outward.flatMap(({ hooks }) => hooks.afterEach) : []) await this.#call(hook);
    await this.#tearDown(this.#fixtures.release());
    for (const group of outward) {
      if (info.endsInstance || !this.#later[0].groups.includes(group)) await this.#leave(group);
    }
    if (info.endsInstance) await this.#tearDown(releaseShared());
    info.alarm.set(0);
  }

  async #begin(): Promise<void> {
    const fromHooks = this.#test.groups.flatMap((group) => entered.get(group) ?? []);
    for (const annotation of [...this.#test.inherited('annotations'), ...fromHooks]) this.#info.annotate(annotation);
    await this.#fixtures.setUpAutomatic('worker', this.#info);
  }

  async #enter(group: Group): Promise<void> {
    const info = this.#info;
    for (const { modifier, condition, description } of group.conditions) {
      await this.#part(async () => info[modifier](await this.#fixtures.call(condition, info), description));
      if (info.status !== 'passed') return;
    }
    if (entered.has(group)) return;
    const known = info.annotations.length;
    for (const hook of group.hooks.beforeAll) if (info.status !== 'skipped') await this.#callForAll(hook);
    entered.set(group, info.annotations.slice(known));
    if (info.errors.length > 0) this.#broken = group;
  }

  async #leave(group: Group): Promise<void> {
    if (entered.delete(group)) for (const hook of group.hooks.afterAll) await this.#callForAll(hook);
  }

  async #main(): Promise<void> {
    const info = this.#info;
    const { alarm } = info;
    await this.#fixtures.setUpAutomatic('test', info);
    for (const body of [...this.#test.groups.flatMap(({ hooks }) => hooks.beforeEach), this.#test.body]) {
      if (!alarm.hasRung) await this.#fixtures.call(body, info);
    }
    // An assertion that lacks its `await` must not pass for being left behind.
    await Promise.all(info.assertions.filter((assertion) => !isHandled(assertion)));
  }

  #tellOfFailure(): Promise<void> {
    const skips = this.#later.filter(({ groups }) => this.#broken && groups.includes(this.#broken)).length;
    return tell({ failing: { skips } });
  }

  #call(hook: Body): Promise<void> {
    return this.#part(() => this.#fixtures.call(hook, this.#info));
  }

  /** Such a hook has time of its own, which it may change without changing the test's. */
  async #callForAll(hook: Body): Promise<void> {
    const info = this.#info;
    const { timeout } = info;
    this.#restartClock();
    info.isInHookForAll = true;
    await this.#call(hook);
    await this.#tearDown(this.#fixtures.release());
    info.isInHookForAll = false;
    this.#restartClock(timeout);
  }

  async #tearDown(steps: TearDown[]): Promise<void> {
    for (const step of steps) await this.#part(step);
  }

  #restartClock(timeout = this.#info.timeout): void {
    this.#info.alarm.set(0);
    this.#info.alarm = new Alarm(timeout);
  }

  /** Runs `work` until it ends, time runs out or the test is interrupted, and notes what went wrong. */
  async #part(work: () => Promise<unknown>): Promise<void> {
    const info = this.#info;
    const { alarm } = info;
    const ended = work().catch((thrown) => info.record(thrown));
    await Promise.race([ended, alarm.rung]);
    if (!alarm.hasRung) return;
    if (alarm.isDue) {
      info.status = 'timedOut';
      info.errors.push(report(`the test timed out after ${alarm.timeout / 1000} s`));
      await Promise.race([ended, sleep(LAST_WORD_MS)]);
    }
    this.#restartClock();
  }
}

/** Tells the host how each test but the last ended, and gives how that one did. The first failure is thrown. */
export async function runTests(file: Group, path: string, request: RunRequest): Promise<Outcome | undefined> {
  const declared = new Map(file.tests().map((test) => [test.name, test]));
  const tests = request.tests.map(({ name }) => {
    const test = declared.get(name);
    if (!test) throw report(`the file no longer declares "${name}": a title must be the same each time`);
    return test;
  });
  let outcome: Outcome | undefined;
  for (const [index, test] of tests.entries()) {
    if (outcome) await tell({ ended: outcome });
    const later = tests.slice(index + 1);
    const info = new TestInfo(test, path, { ...request, ...request.tests[index] }, later.length === 0);
    setRunning(info);
    await new Run(test, info, later).perform();
    setRunning(undefined);
    outcome = outcomeOf(test, info);
  }
  return outcome;
}
