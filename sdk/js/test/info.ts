// The running test: its `testInfo`, and the time that it has left.

import { now } from 'tabwarden:browser/events@0.1.0';
import { duration } from '../api/timeouts.ts';
import { refusal, refuse } from '../runtime/refusal.ts';
import { clearTimeout, setTimeout, type Timer } from '../runtime/timers.ts';
import { attach, type Content, pathIn } from './attachments.ts';
import { project } from './project.ts';
import type { Annotation, Modifier, Test } from './suite.ts';

export type Status = 'passed' | 'failed' | 'timedOut' | 'skipped';
/** One try at one test. */
export type Attempt = { name: string; retry: number; outputDir: string };
/** What the tests of an instance have in common. */
export type Worker = { timeout: number; worker: number };

const SLOW_FACTOR = 3;

/** Unwinds a test that has chosen not to go on. */
export class Skip extends Error {}

/** Rings a given time after it was made. Zero means never. */
export class Alarm {
  readonly #start = now();
  readonly #ringing = Promise.withResolvers<void>();
  readonly rung = this.#ringing.promise;
  hasRung = false;
  /** Whether it rang because time ran out. */
  isDue = false;
  timeout = 0;
  #timer: Timer | undefined;

  constructor(timeout: number) {
    this.set(timeout);
  }

  set(timeout: number): void {
    this.timeout = duration(timeout);
    clearTimeout(this.#timer);
    if (timeout === 0) return;
    this.#timer = setTimeout(() => {
      this.isDue = true;
      this.ring();
    }, this.left());
  }

  ring(): void {
    this.hasRung = true;
    this.#ringing.resolve();
  }

  /** The time until it rings, as a timeout: at least 1, or 0 for never. */
  left(): number {
    return this.timeout && Math.max(1, Math.ceil(this.#start + this.timeout - now()));
  }
}

export class TestInfo {
  readonly title: string;
  readonly titlePath: string[];
  readonly testId: string;
  readonly file: string;
  readonly line: number;
  readonly tags: string[];
  readonly annotations: Annotation[] = [];
  readonly retry: number;
  readonly repeatEachIndex = 0;
  readonly workerIndex: number;
  readonly parallelIndex: number;
  readonly project = project;
  readonly outputDir: string;
  /** What has been thrown, and what soft assertions have found. */
  readonly errors: unknown[] = [];
  /** The assertions that take time. */
  readonly assertions: Promise<void>[] = [];
  status: Status = 'passed';
  expectedStatus: Status = 'passed';
  /** Ends the part of the test that is running: a `beforeAll` hook, the test itself, or its clean-up. */
  alarm: Alarm;
  isInHookForAll = false;
  readonly #start = now();
  readonly #isLast: boolean;
  #isSlow = false;
  #attached = 0;

  constructor(test: Test, file: string, { timeout, retry, worker, outputDir }: Attempt & Worker, isLast: boolean) {
    this.title = test.title;
    this.titlePath = test.titlePath;
    this.testId = test.titlePath.join(' › ');
    this.file = file;
    this.line = Number(test.place.split(':').at(-1));
    this.tags = [...(this.testId.match(/@\S+/g) ?? []), ...test.inherited('tags')];
    this.retry = retry;
    this.workerIndex = this.parallelIndex = worker;
    this.alarm = new Alarm(test.configured('timeout') ?? timeout);
    this.outputDir = outputDir;
    this.#isLast = isLast;
  }

  get timeout(): number {
    return this.alarm.timeout;
  }

  get duration(): number {
    return now() - this.#start;
  }

  get error(): unknown {
    return this.errors[0];
  }

  get hasFailed(): boolean {
    return this.status !== 'skipped' && this.status !== this.expectedStatus;
  }

  /** Whether no test will follow it in this instance. */
  get endsInstance(): boolean {
    return this.#isLast || this.hasFailed;
  }

  outputPath(...parts: string[]): string {
    return pathIn(this.outputDir, parts);
  }

  attach(name: string, content: Content = {}): Promise<void> {
    return attach(this.outputDir, ++this.#attached, name, content);
  }

  setTimeout(timeout: number): void {
    this.alarm.set(timeout);
  }

  skip(...given: unknown[]): void {
    this.#modifyIf('skip', given);
  }

  fixme(...given: unknown[]): void {
    this.#modifyIf('fixme', given);
  }

  fail(...given: unknown[]): void {
    this.#modifyIf('fail', given);
  }

  slow(...given: unknown[]): void {
    this.#modifyIf('slow', given);
  }

  #modifyIf(type: Modifier, given: unknown[]): void {
    if (given.length === 0 || given[0]) this.annotate({ type, description: given[1] as string | undefined });
  }

  /** Notes an annotation, and does what it says if it is a modifier. */
  annotate(annotation: Annotation): void {
    this.annotations.push(annotation);
    if (annotation.type === 'fail') {
      this.expectedStatus = 'failed';
    } else if (annotation.type === 'slow' && !this.#isSlow) {
      this.#isSlow = true;
      this.setTimeout(this.timeout * SLOW_FACTOR);
    } else if (annotation.type === 'skip' || annotation.type === 'fixme') {
      this.expectedStatus = 'skipped';
      throw new Skip();
    }
  }

  /** Notes what ended a part of the test. */
  record(thrown: unknown): void {
    if (thrown instanceof Skip) {
      if (this.status === 'passed') this.status = 'skipped';
      return;
    }
    this.errors.push(thrown);
    if (this.status !== 'timedOut') this.status = 'failed';
  }

  /** Ends the part of the test that is running, for an error that nothing caught. */
  interrupt(thrown: unknown): void {
    this.record(thrown);
    this.alarm.ring();
  }
}

refuse(TestInfo.prototype, 'testInfo', 'snapshotPath');
Object.defineProperty(TestInfo.prototype, 'config', { get: refusal('testInfo.config', 'use testInfo.project') });

export let running: TestInfo | undefined;

export function setRunning(info: TestInfo | undefined): void {
  running = info;
}

/** The running test. `what` is the call that needs it. */
export function runningTest(what: string): TestInfo {
  if (!running) throw new Error(`${what} can only be called while a test runs`);
  return running;
}

/** `timeout`, cut to what the running test has left. Zero means none. */
export function withinTest(timeout: number): number {
  const left = running?.alarm.left() ?? 0;
  return timeout && left ? Math.min(timeout, left) : timeout || left;
}
