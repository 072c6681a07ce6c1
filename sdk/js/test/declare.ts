// The `test` function and its members.

import { natural, refuseOptions, string } from '../api/arguments.ts';
import { duration } from '../api/timeouts.ts';
import { expect } from './expect/index.ts';
import type { Body, Layer } from './fixtures.ts';
import { running, runningTest } from './info.ts';
import { step } from './step.ts';
import {
  type Configuration,
  type Details,
  Group,
  type HookKind,
  MAX_RETRIES,
  type Modifier,
  openGroup,
  Test,
  within,
} from './suite.ts';

type Marks = { only?: boolean; modifier?: Modifier; mode?: Configuration['mode'] };

const MODES = [undefined, 'default', 'parallel', 'serial'];
const layersOf = new WeakMap<object, Layer[]>();

/** Reads `(title, details, body)`, of which the first two may be left out. */
function signature(what: string, given: unknown[]): { title: string; details?: Details; body: Body } {
  const body = given.at(-1);
  if (typeof body !== 'function') throw new TypeError(`${what} needs a function as its last argument`);
  const [title = '', details] = given.slice(0, -1);
  return { title: string(title, 'title'), details: details as Details | undefined, body: body as Body };
}

function mark(item: Group | Test, { only = false, modifier }: Marks): void {
  item.only = only;
  if (modifier) item.annotations.push({ type: modifier });
}

function describing(marks: Marks) {
  return (...given: unknown[]): void => {
    const { title, details, body } = signature('test.describe()', given);
    const group = new Group(title, openGroup('test.describe()'), details);
    mark(group, marks);
    group.configuration.mode = marks.mode;
    within(group, body as () => unknown);
  };
}

function configure(given: Configuration): void {
  const { mode, retries = 0, timeout = 0, ...unknown } = given;
  refuseOptions(unknown);
  duration(timeout);
  if (!MODES.includes(mode)) throw new TypeError("mode: expected 'default', 'parallel' or 'serial'");
  natural(retries, 'retries', MAX_RETRIES);
  Object.assign(openGroup('test.describe.configure()').configuration, given);
}

const describe = Object.assign(describing({}), {
  configure,
  fixme: describing({ modifier: 'fixme' }),
  only: describing({ only: true }),
  parallel: Object.assign(describing({ mode: 'parallel' }), { only: describing({ mode: 'parallel', only: true }) }),
  serial: Object.assign(describing({ mode: 'serial' }), { only: describing({ mode: 'serial', only: true }) }),
  skip: describing({ modifier: 'skip' }),
});

function hook(kind: HookKind) {
  const what = `test.${kind}()`;
  return (...given: unknown[]): void => void openGroup(what).hooks[kind].push(signature(what, given).body);
}

/** Applies `modifier` to the running test, or else to the open group, unless a condition is given and false. */
function modify(modifier: Modifier, given: unknown[]): void {
  const [condition, description] = given as [unknown, string?];
  if (typeof condition === 'function') {
    openGroup(`test.${modifier}(function)`).conditions.push({ modifier, condition: condition as Body, description });
  } else if (running) {
    running[modifier](...given);
  } else if (given.length === 0 || condition) {
    openGroup(`test.${modifier}()`).annotations.push({ type: modifier, description });
  }
}

function setTimeout(timeout: number): void {
  if (running) running.setTimeout(timeout);
  else configure({ timeout });
}

/** Makes a `test` function whose tests have the fixtures of `layers`. */
export function createTest(layers: Layer[]): object {
  const declaring =
    (marks: Marks) =>
    (...given: unknown[]): void => {
      const { title, details, body } = signature('test()', given);
      mark(new Test(title, openGroup('test()'), details, body, layers), marks);
    };
  const modifying =
    (modifier: Modifier) =>
    (...given: unknown[]): void => {
      if (typeof given[0] === 'string' && typeof given.at(-1) === 'function') declaring({ modifier })(...given);
      else modify(modifier, given);
    };
  const test = Object.assign(declaring({}), {
    afterAll: hook('afterAll'),
    afterEach: hook('afterEach'),
    beforeAll: hook('beforeAll'),
    beforeEach: hook('beforeEach'),
    describe,
    expect,
    extend: (fixtures: Layer) => createTest([...layers, fixtures]),
    fail: Object.assign(modifying('fail'), { only: declaring({ modifier: 'fail', only: true }) }),
    fixme: modifying('fixme'),
    info: () => runningTest('test.info()'),
    only: declaring({ only: true }),
    setTimeout,
    skip: modifying('skip'),
    slow: modifying('slow'),
    step,
    use: (options: Layer): void => void openGroup('test.use()').options.push(options),
  });
  layersOf.set(test, layers);
  return test;
}

export function mergeTests(...tests: object[]): object {
  const layers = tests.flatMap((test) => {
    if (!layersOf.has(test)) throw new TypeError('mergeTests() takes `test` functions');
    return layersOf.get(test) ?? [];
  });
  return createTest([...new Set(layers)]);
}
