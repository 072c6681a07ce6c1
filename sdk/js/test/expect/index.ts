// `expect`: turns matchers into assertions, with `not`, `resolves`, `rejects`, `soft` and `poll`.

import { refuseOptions } from '../../api/arguments.ts';
import { invalid } from '../../api/errors.ts';
import { BrowserError } from '../../runtime/errors.ts';
import { frames } from '../../runtime/stack.ts';
import { running, runningTest } from '../info.ts';
import { project } from '../project.ts';
import { asymmetric } from './asymmetric.ts';
import { equals } from './equality.ts';
import { LOCATOR_MATCHERS } from './locators.ts';
import { type Context, type Matcher, misuse, type Result, show, verdict, words } from './matcher.ts';
import { PAGE_MATCHERS } from './pages.ts';
import { FUNCTION_INTERVALS, type Pace, retryFunction, toPass, waited } from './retry.ts';
import { VALUE_MATCHERS } from './values.ts';

type Matchers = Record<string, Matcher>;
type Settings = { added: Matchers; timeout?: number; soft: boolean; message?: string };
type Assertion = Settings & { received: unknown; isNot: boolean; promise: string; polling?: Pace };
type Message = string | { message?: string };

const BUILT_IN: Matchers = { ...VALUE_MATCHERS, ...LOCATOR_MATCHERS, ...PAGE_MATCHERS, toPass };
const DEFAULT_TIMEOUT = 5000;
const addedTo = new WeakMap<object, Matchers>();

function timeoutOf(settings: Settings): number {
  return settings.timeout ?? project.expect.timeout ?? DEFAULT_TIMEOUT;
}

/** What matchers that are added with `extend` expect of their `this`, besides the context. */
const TOOLS = {
  equals: (received: unknown, expected: unknown) => equals(received, expected),
  utils: {
    diff: (expected: unknown, received: unknown) => `Expected: ${show(expected)}\nReceived: ${show(received)}`,
    matcherHint: (name: string, received = 'received', expected = 'expected', { isNot = false } = {}) =>
      `expect(${received}).${isNot ? 'not.' : ''}${name}(${expected})`,
    printExpected: show,
    printReceived: show,
    stringify: show,
  },
};

async function whenSettled(context: Context, received: unknown, judge: (value: unknown) => Result | Promise<Result>) {
  const promise = typeof received === 'function' ? received() : received;
  if (typeof promise?.then !== 'function') throw misuse(context, 'a promise', promise);
  const [outcome] = await Promise.allSettled([promise]);
  const [how, value] = outcome.status === 'fulfilled' ? ['resolves', outcome.value] : ['rejects', outcome.reason];
  if (how === context.promise) return judge(value);
  const evidence = {
    expected: words(`a promise that ${context.promise}`),
    received: words(`it ${how}: ${show(value)}`),
  };
  return verdict({ ...context, isNot: false }, context.isNot, evidence);
}

async function whilePolling(context: Context, pace: Pace, attempt: () => Promise<Result>): Promise<Result> {
  const result = await retryFunction(!context.isNot, pace, attempt);
  return { ...result, message: () => `${result.message()}\n  ${waited(pace.timeout)}` };
}

function evaluate(assertion: Assertion, name: string, expected: never[]): Result | Promise<Result> {
  const { added, received, isNot, promise, polling } = assertion;
  const matcher = added[name] ?? BUILT_IN[name];
  if (!matcher) throw invalid(`tabwarden does not offer expect().${name}`);
  const context = { ...TOOLS, name, isNot, promise, timeout: timeoutOf(assertion) };
  const judge = (value: unknown) => matcher.call(context, value as never, ...expected);
  if (polling) return whilePolling(context, polling, async () => judge(await (received as () => unknown)()));
  return promise ? whenSettled(context, received, judge) : judge(received);
}

/** Runs one matcher, and fails unless its result is the wanted one. */
function assert(assertion: Assertion, name: string, expected: never[]): void | Promise<void> {
  const fail = (error: unknown) => {
    if (!assertion.soft) throw error;
    runningTest('expect.soft()').record(error);
  };
  const conclude = (result: Result, caller?: Error) => {
    if (typeof result?.pass !== 'boolean') throw new TypeError(`the matcher ${name} must give { pass, message }`);
    if (result.pass !== assertion.isNot) return;
    const message = result.message?.() ?? `${name}() failed`;
    const error = new Error([assertion.message, message].filter(Boolean).join('\n  '));
    const matcherResult = { ...result, name, message };
    fail(Object.assign(error, { matcherResult, stack: `${error}${frames(caller ?? error)}` }));
  };
  const result = evaluate(assertion, name, expected);
  if (!(result instanceof Promise)) return conclude(result);
  // QuickJS has no async stacks, so the spec's line is taken now.
  const caller = new Error();
  const concluded = result.then(
    (settled) => conclude(settled, caller),
    (error) => {
      const isLost = error instanceof BrowserError || (error instanceof Error && !frames(error));
      fail(isLost ? Object.assign(error, { stack: `${error}${frames(caller)}` }) : error);
    },
  );
  running?.assertions.push(concluded);
  return concluded;
}

function matchersOf(assertion: Assertion): object {
  return new Proxy(assertion, {
    get(_, name) {
      if (name === 'not') return matchersOf({ ...assertion, isNot: !assertion.isNot });
      if (name === 'resolves' || name === 'rejects') return matchersOf({ ...assertion, promise: name });
      // An assertion that is awaited with no matcher must not look like a promise.
      if (typeof name === 'symbol' || name === 'then') return undefined;
      return (...expected: never[]) => assert(assertion, name, expected);
    },
  });
}

function createExpect(settings: Settings): object {
  const begin = (received: unknown, given?: Message, polling?: Pace) => {
    const message = (typeof given === 'string' ? given : given?.message) ?? settings.message;
    return matchersOf({ ...settings, message, received, isNot: false, promise: '', polling });
  };
  const poll = (read: unknown, given: Message & Partial<Pace> = {}) => {
    if (typeof read !== 'function') throw new TypeError(`expect.poll() needs a function, but got ${show(read)}`);
    const options: Partial<Pace> & { message?: string } = typeof given === 'string' ? { message: given } : given;
    const { message, timeout = timeoutOf(settings), intervals = FUNCTION_INTERVALS, ...unknown } = options;
    refuseOptions(unknown);
    return begin(read, message, { timeout, intervals });
  };
  const configure = ({ timeout = settings.timeout, soft = settings.soft, message = settings.message, ...unknown }) => {
    refuseOptions(unknown);
    return createExpect({ ...settings, timeout, soft, message });
  };
  const extend = (matchers: Matchers) => {
    const extended = createExpect({ ...settings, added: { ...settings.added, ...matchers } });
    // Specs also call it for its effect alone, which never replaces a built-in matcher.
    for (const [name, matcher] of Object.entries(matchers)) if (!(name in BUILT_IN)) settings.added[name] = matcher;
    return extended;
  };

  const tests = Object.entries(settings.added).map(([name, matcher]) => {
    const context = { ...TOOLS, name, isNot: false, promise: '', timeout: timeoutOf(settings) };
    return [name, (...given: [never]) => (matcher.call(context, ...given) as Result).pass];
  });
  const expect = Object.assign((received: unknown, message?: Message) => begin(received, message), {
    ...asymmetric(Object.fromEntries(tests), false),
    not: asymmetric(Object.fromEntries(tests), true),
    configure,
    extend,
    poll,
  });
  addedTo.set(expect, settings.added);
  return Object.defineProperty(expect, 'soft', { get: () => createExpect({ ...settings, soft: true }) });
}

function withMatchers(added: Matchers): object {
  return createExpect({ added, soft: false });
}

export const expect = withMatchers({});

export function mergeExpects(...expects: object[]): object {
  return withMatchers(Object.assign({}, ...expects.map((each) => addedTo.get(each))));
}
