// The matchers that read a locator until it is as expected.

import type { TextMatch, Timeout } from 'tabwarden';
import { refuseOptions, string } from '../../api/arguments.ts';
import { recover } from '../../api/errors.ts';
import { Locator } from '../../api/locator.ts';
import { withinTest } from '../info.ts';
import { outlineTest } from './aria.ts';
import { equals } from './equality.ts';
import { type Context, type Matcher, misuse, type Result, verdict, words } from './matcher.ts';
import { retry, waited } from './retry.ts';
import { type Comparison, inOrder, normalized, textTest } from './text.ts';

type Found = { pass: boolean; received: unknown };
type Probe = (locator: Locator) => Promise<Found>;
type TextOptions = Timeout & { ignoreCase?: boolean; useInnerText?: boolean };
type Test = (text: string) => boolean;

const TEXT = 'fullText';
/** A read gives up this soon on an element that has gone since it was counted. */
const BRIEFLY = { timeout: 1000 };
/** Each of the host's states that has an opposite, which is what its absence is called. */
const OPPOSITES = new Map(
  [
    ['attached', 'detached'],
    ['checked', 'unchecked'],
    ['enabled', 'disabled'],
    ['visible', 'hidden'],
  ].flatMap(([state, opposite]): [string, string][] => [
    [state, opposite],
    [opposite, state],
  ]),
);

function locatorOf(context: Context, received: unknown): Locator {
  if (!(received instanceof Locator)) throw misuse(context, 'a locator', received);
  return received;
}

function conclude(context: Context, locator: Locator, expected: unknown, found: Found, timeout: number): Result {
  const notes = [`Locator: ${locator}`, waited(timeout)];
  return verdict(context, found.pass, { subject: 'locator', expected, received: found.received, notes });
}

async function check(context: Context, received: unknown, expected: unknown, given: Timeout = {}, probe: Probe) {
  const locator = locatorOf(context, received);
  const { timeout = context.timeout, ...unknown } = given;
  refuseOptions(unknown);
  const found = await retry(!context.isNot, { timeout }, () => probe(locator));
  return conclude(context, locator, expected, found, timeout);
}

/** With no element to judge, an assertion fails with `not` as well. */
function missing(context: Context): Found {
  return { pass: context.isNot, received: words('no element') };
}

/** Reads a property of the one match, which is undefined if there is none. Several are the host's error. */
async function readOne(locator: Locator, property: string): Promise<string | null | undefined> {
  const { count, values } = await locator.query(property, 1);
  return count > 1 ? locator.read(property, BRIEFLY).catch(recover(['timeout'], undefined)) : values[0];
}

/** Probes the one match with `probe`, if there is one. */
function ofOne(context: Context, probe: Probe): Probe {
  return async (locator) => {
    if ((await readOne(locator, 'attribute:id')) === undefined) return missing(context);
    return probe(locator).catch(recover(['timeout'], missing(context)));
  };
}

function ofProperty(context: Context, property: string, test: Test, shown = (text: string) => text): Probe {
  return async (locator) => {
    const value = await readOne(locator, property);
    if (value === undefined) return missing(context);
    return { pass: value !== null && test(value), received: value && shown(value) };
  };
}

/** Probes every match: one for each test, or with `among`, at least those, in order. */
function ofEach(property: string, tests: Test[], among = false): Probe {
  return async (locator) => {
    const values = (await locator.query(property)).values.map((value) => value ?? '');
    return { pass: (among || values.length === tests.length) && inOrder(values, tests), received: values };
  };
}

async function inState(context: Context, received: unknown, state: string, given: Timeout = {}): Promise<Result> {
  const locator = locatorOf(context, received);
  const opposite = OPPOSITES.get(state);
  const read: Probe = async () => {
    const pass = await locator.is(state, BRIEFLY);
    return { pass, received: words(pass ? state : (opposite ?? `not ${state}`)) };
  };
  const allowsNone = ['attached', 'detached', 'visible', 'hidden', 'in-viewport'].includes(state);
  const probe: Probe = async () => {
    if (!allowsNone || (await locator.count()) > 0) return ofOne(context, read)(locator);
    return { ...missing(context), pass: state === 'detached' || state === 'hidden' };
  };
  const awaited = context.isNot ? opposite : state;
  if (!awaited) return check(context, locator, words(state), given, probe);

  // The host wakes this wait as the page changes. Only a failure needs a look at what is there.
  const { timeout = context.timeout, ...unknown } = given;
  refuseOptions(unknown);
  const reached = async () => ({ pass: !context.isNot, received: words(awaited) });
  const found = await locator
    .until(awaited, { timeout: withinTest(timeout) })
    .then(reached, (error) => recover(['timeout'], probe)(error)(locator));
  return conclude(context, locator, words(state), found, timeout);
}

/** `option`, when it is given as false, asks for the opposite, as in `toBeVisible({ visible: false })`. */
function being(state: string, option?: string): Matcher {
  return function (received: unknown, given: Record<string, unknown> = {}) {
    const { [option ?? '']: wanted = true, ...rest } = given;
    return inState(wanted ? this : { ...this, isNot: !this.isNot }, received, state, rest).then((result) =>
      wanted ? result : { ...result, pass: !result.pass },
    );
  };
}

function having(property: string, comparison: Comparison = {}): Matcher {
  return function (received: unknown, expected: TextMatch, { ignoreCase, ...given }: TextOptions = {}) {
    const test = textTest(expected, { ...comparison, ignoreCase });
    return check(this, received, expected, given, ofProperty(this, property, test));
  };
}

function havingText(substring: boolean): Matcher {
  return function (received: unknown, expected: TextMatch | TextMatch[], options: TextOptions = {}) {
    const { ignoreCase, useInnerText, ...given } = options;
    const property = useInnerText ? 'innerText' : TEXT;
    const test = (each: TextMatch) => textTest(each, { ignoreCase, substring, normalize: true });
    const probe = Array.isArray(expected)
      ? ofEach(property, expected.map(test), substring)
      : ofProperty(this, property, test(expected), expected instanceof RegExp ? undefined : normalized);
    return check(this, received, expected, given, probe);
  };
}

function havingClass(testOf: (expected: never) => Test): Matcher {
  return function (received: unknown, expected: TextMatch | TextMatch[], given?: Timeout) {
    const tests = ([expected].flat() as never[]).map(testOf);
    const ofOnly: Probe = async (locator) => {
      const value = await readOne(locator, 'attribute:class');
      return value === undefined ? missing(this) : { pass: tests[0](value ?? ''), received: value ?? '' };
    };
    return check(this, received, expected, given, Array.isArray(expected) ? ofEach('attribute:class', tests) : ofOnly);
  };
}

function hasClasses(expected: string): Test {
  const wanted = normalized(string(expected, 'class')).split(' ');
  return (classes) => wanted.every((name) => !name || classes.split(/\s+/).includes(name));
}

async function isAlso(locator: Locator, css: string): Promise<boolean> {
  return (await locator.and(locator.home.locate(locator.root, `css=${css}`)).count()) > 0;
}

const toBeChecked = being('checked', 'checked');

export const LOCATOR_MATCHERS: Record<string, Matcher> = {
  toBeAttached: being('attached', 'attached'),
  toBeChecked(received: never, { indeterminate, ...given }: Timeout & { indeterminate?: boolean } = {}) {
    if (!indeterminate) return toBeChecked.call(this, received, given as never);
    const probe = ofOne(this, async (locator) => {
      const pass = await isAlso(locator, 'input:indeterminate, [aria-checked=mixed]');
      return { pass, received: words(pass ? 'indeterminate' : 'determinate') };
    });
    return check(this, received, words('indeterminate'), given, probe);
  },
  toBeDisabled: being('disabled'),
  toBeEditable: being('editable', 'editable'),
  toBeEmpty(received: unknown, given?: Timeout) {
    return check(this, received, words('empty'), given, async (locator) => {
      const isField = await isAlso(locator, 'input, textarea');
      return ofProperty(this, isField ? 'value' : TEXT, (text) => !(isField ? text : text.trim()))(locator);
    });
  },
  toBeEnabled: being('enabled', 'enabled'),
  toBeFocused: being('focused'),
  toBeHidden: being('hidden'),
  toBeInViewport: being('in-viewport'),
  toBeVisible: being('visible', 'visible'),
  toContainClass: havingClass(hasClasses),
  toContainText: havingText(true),
  toHaveAccessibleDescription: having('accessibleDescription', { normalize: true }),
  toHaveAccessibleName: having('accessibleName', { normalize: true }),
  toHaveAttribute(received: never, name: string, expected?: TextMatch | Timeout, given?: TextOptions) {
    const property = `attribute:${string(name, 'name')}`;
    if (typeof expected === 'string' || expected instanceof RegExp) {
      return having(property).call(this, received, expected as never, given as never);
    }
    const probe = ofProperty(this, property, () => true);
    return check(this, received, words(`the attribute ${name}`), expected ?? given, probe);
  },
  toHaveClass: havingClass((expected: TextMatch) => textTest(expected, {})),
  toHaveCount(received: unknown, expected: number, given?: Timeout) {
    if (typeof expected !== 'number') throw misuse(this, 'a number', expected);
    return check(this, received, expected, given, async (locator) => {
      const count = await locator.count();
      return { pass: count === expected, received: count };
    });
  },
  toHaveCSS(received: never, name: string, ...rest: never[]) {
    return having(`css:${string(name, 'name')}`).call(this, received, ...rest);
  },
  toHaveId: having('attribute:id'),
  toHaveJSProperty(received: unknown, name: string, expected: unknown, given?: Timeout) {
    const source = '(element, path) => path.split(".").reduce((value, key) => value?.[key], element)';
    const probe = ofOne(this, async (locator) => {
      const value = await locator.evaluate(source, name, BRIEFLY);
      return { pass: equals(value, expected), received: value };
    });
    return check(this, received, expected, given, probe);
  },
  toHaveRole: having('role'),
  toHaveText: havingText(false),
  toHaveValue: having('value'),
  toHaveValues(received: unknown, expected: TextMatch[], given?: Timeout) {
    const tests = expected.map((each) => textTest(each, {}));
    const probe = ofOne(this, async (locator) => {
      const chosen = locator.locator('option:checked');
      const [{ values }, labels] = await Promise.all([chosen.query('attribute:value'), chosen.allTextContents()]);
      const found = values.map((value, index) => value ?? normalized(labels[index] ?? ''));
      return { pass: found.length === tests.length && inOrder(found, tests), received: found };
    });
    return check(this, received, expected, given, probe);
  },
  toMatchAriaSnapshot(received: unknown, expected: string, given?: Timeout) {
    const test = outlineTest(string(expected, 'the snapshot, which cannot be kept in a file'));
    const probe = ofOne(this, async (locator) => {
      const outline = await locator.ariaSnapshot();
      return { pass: test(outline), received: words(`\n${outline}`) };
    });
    return check(this, received, words(expected.trimEnd()), given, probe);
  },
};
