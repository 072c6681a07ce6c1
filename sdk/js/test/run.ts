// Lists a file's tests for the host, and runs one of them with its hooks and fixtures.

import { sleep } from '../api/waits.ts';
import { describe } from '../runtime/exit.ts';
import { isHandled } from '../runtime/rejections.ts';
import { places } from '../runtime/stack.ts';
import { SESSION } from './built-in.ts';
import { type Body, Fixtures, type Scope } from './fixtures.ts';
import { Alarm, type Attempt, TestInfo } from './info.ts';
import { stepsAround } from './step.ts';
import type { Group, HookKind, Test } from './suite.ts';

export type { Attempt };

/** How long an operation that was under way when time ran out has, to say what it was waiting for. */
const LAST_WORD_MS = 2000;

/** An error whose message is the whole report, lines included. */
function report(message: string): Error {
  return Object.assign(new Error(message), { stack: '' });
}

function fixturesOf(test: Test): Fixtures {
  const options = test.groups.flatMap((group) => group.options);
  return new Fixtures(test.layers, options);
}

function hooksOf(test: Test, kind: HookKind): Body[] {
  return (kind.startsWith('after') ? test.groups.toReversed() : test.groups).flatMap(({ hooks }) => hooks[kind]);
}

function usesBrowser(test: Test): boolean {
  const around = test.groups.flatMap(({ hooks, conditions }) => [
    ...Object.values(hooks).flat(),
    ...conditions.map(({ condition }) => condition),
  ]);
  try {
    return fixturesOf(test).wouldUse(SESSION, [...around, test.body]);
  } catch (error) {
    throw report(`${(error as Error).message}\n  at ${test.place}`);
  }
}

/** The outermost group whose tests take turns decides. */
function sequenceOf(test: Test): { id: number; serial: boolean } | null {
  const modeOf = (group: Group) => group.configuration.mode;
  const group = test.groups.find((group) => modeOf(group) === 'serial' || modeOf(group) === 'default');
  return group ? { id: group.id, serial: test.groups.some((group) => modeOf(group) === 'serial') } : null;
}

/** Gives the host's `TestCase` for each test. */
export function listTests(file: Group): object[] {
  const focused = new Set(file.focused());
  const names = new Set<string>();
  return file.tests().map((test) => {
    if (names.has(test.name)) throw report(`two tests are called "${test.name}"\n  at ${test.place}`);
    names.add(test.name);
    const skip = test.inherited('annotations').some(({ type }) => type === 'skip' || type === 'fixme');
    return {
      name: test.name,
      tags: test.inherited('tags').map(String),
      skip,
      only: focused.has(test),
      usesBrowser: !skip && usesBrowser(test),
      retries: test.configured('retries') ?? 0,
      sequence: sequenceOf(test),
    };
  });
}

/** One test, from its first hook to its last. */
class Run {
  readonly #test: Test;
  readonly #info: TestInfo;
  readonly #fixtures: Fixtures;

  constructor(test: Test, info: TestInfo) {
    this.#test = test;
    this.#info = info;
    this.#fixtures = fixturesOf(test);
  }

  async perform(): Promise<void> {
    const [test, info] = [this.#test, this.#info];
    const mayGoOn = () => info.status === 'passed';
    await this.#part(() => this.#applyModifiers());
    if (!mayGoOn()) return this.#tearDown('test', 'worker');

    // Each `beforeAll` hook has time of its own, which it may change without changing the test's.
    const { timeout } = info;
    await this.#part(() => this.#fixtures.setUpAutomatic('worker', info));
    for (const hook of hooksOf(test, 'beforeAll')) if (mayGoOn()) await this.#hookForAll(hook, timeout);
    if (mayGoOn()) {
      this.#restartClock(timeout);
      await this.#part(() => this.#main());
      this.#restartClock(info.timeout);
      for (const hook of hooksOf(test, 'afterEach')) await this.#part(() => this.#fixtures.call(hook, info));
      await this.#tearDown('test');
    }
    for (const hook of hooksOf(test, 'afterAll')) await this.#hookForAll(hook, timeout);
    await this.#tearDown('worker');
  }

  async #applyModifiers(): Promise<void> {
    const info = this.#info;
    for (const annotation of this.#test.inherited('annotations')) info.annotate(annotation);
    for (const { modifier, condition, description } of this.#test.groups.flatMap((group) => group.conditions)) {
      info[modifier](await this.#fixtures.call(condition, info), description);
    }
  }

  async #main(): Promise<void> {
    const info = this.#info;
    const { alarm } = info;
    await this.#fixtures.setUpAutomatic('test', info);
    for (const body of [...hooksOf(this.#test, 'beforeEach'), this.#test.body]) {
      if (!alarm.hasRung) await this.#fixtures.call(body, info);
    }
    // An assertion that lacks its `await` must not pass for being left behind.
    await Promise.all(info.assertions.filter((assertion) => !isHandled(assertion)));
  }

  async #hookForAll(hook: Body, timeout: number): Promise<void> {
    this.#restartClock(timeout);
    await this.#part(() => this.#fixtures.call(hook, this.#info));
    await this.#tearDown('test');
  }

  async #tearDown(...scopes: Scope[]): Promise<void> {
    for (const tearDown of scopes.flatMap((scope) => this.#fixtures.release(scope))) await this.#part(tearDown);
  }

  #restartClock(timeout: number): void {
    this.#info.alarm.set(0);
    this.#info.alarm = new Alarm(timeout);
  }

  /** Runs `work` until it ends or time runs out, and notes what went wrong. */
  async #part(work: () => Promise<unknown>): Promise<void> {
    const info = this.#info;
    const { alarm } = info;
    const ended = work().catch((thrown) => info.record(thrown));
    await Promise.race([ended, alarm.rung]);
    if (!alarm.hasRung) return;
    info.status = 'timedOut';
    info.errors.push(report(`the test timed out after ${alarm.timeout / 1000} s`));
    await Promise.race([ended, sleep(LAST_WORD_MS)]);
    this.#restartClock(alarm.timeout);
  }
}

function explain(thrown: unknown): string {
  const steps = stepsAround(thrown);
  return describe(thrown) + (steps.length > 0 ? `\n  in the step: ${steps.join(' › ')}` : '');
}

/** Gives the host's `TestOutcome`, or throws the report of a failure. */
export async function runTest(file: Group, path: string, attempt: Attempt): Promise<'passed' | 'skipped'> {
  const test = file.tests().find(({ name }) => name === attempt.name);
  if (!test) throw new Error('the file no longer declares this test: its title must be the same each time');
  const info = new TestInfo(test, path, attempt);
  await new Run(test, info).perform();
  if (info.status === 'skipped') return 'skipped';
  if (info.status === info.expectedStatus) return 'passed';
  const { errors } = info;
  const reasons = errors.length > 0 ? errors.map(explain).join('\n\n') : 'the test was expected to fail, but passed';
  const hasPlace = errors.some((error) => error instanceof Error && places(error).length > 0);
  throw report(hasPlace ? reasons : `${reasons}\n  at ${test.place}`);
}
