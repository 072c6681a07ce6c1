// Fixtures: what each needs, and setting them up and tearing them down in order.

import type { TestInfo } from './info.ts';
import { project } from './project.ts';

export type Values = Record<string, unknown>;
/** A test, hook or condition. Its first parameter names the fixtures that it needs. */
export type Body = (fixtures: Values, info: TestInfo) => unknown;
/** What one call of `test.extend` or `test.use` was given. */
export type Layer = Record<string, unknown>;
export type TearDown = () => Promise<unknown>;
/** `source` is a function that sets it up, or else its value. */
export type Fixture = { name: string; source: unknown; scope: Scope; auto: boolean; overridden?: Fixture };

type Scope = 'test' | 'worker';
type SetUp = (fixtures: Values, use: (value: unknown) => Promise<void>, info: TestInfo) => unknown;
type Settings = { scope?: Scope; auto?: boolean; option?: boolean };
type Live = { value: unknown; tearDown: TearDown };

/**
 * The fixture that gives a test's options to the browser. It is set up whenever `browser` is, which cannot need it in
 * the usual way: the browser outlives a test, and an option may come from a fixture that uses the browser.
 */
export const BROWSER_OPTIONS = '_browserOptions';

const SETTINGS = ['auto', 'box', 'option', 'scope', 'timeout', 'title'];
const COMMENTS_AND_STRINGS = /\/\/.*|\/\*[\s\S]*?\*\/|(["'`])(?:\\.|(?!\1)[^\\])*\1/g;
const BRACKETED = /\([^()[\]{}]*\)|\[[^()[\]{}]*\]|\{[^()[\]{}]*\}/g;

/** The names that a function takes out of its first parameter, or that a built-in one lists. */
function parameters(body: { needs?: string[] }): string[] {
  body.needs ??= parse(body);
  return body.needs;
}

function parse(body: object): string[] {
  const source = String(body).replace(COMMENTS_AND_STRINGS, '');
  let rest = source.slice(source.indexOf('(') + 1).trimStart();
  const hasBareParameter = /^(async\s+)?[\w$]+\s*=>/.test(source);
  if (!hasBareParameter && rest.startsWith(')')) return [];
  if (hasBareParameter || !rest.startsWith('{')) {
    throw new TypeError('the first parameter must name its fixtures, as in async ({ page }) => { … }');
  }
  rest = rest.slice(1);
  // Nested patterns and default values go, innermost first, until the pattern's own end is the first bracket.
  for (let before = ''; before !== rest && !/^[^([{]*\}/.test(rest); )
    [before, rest] = [rest, rest.replace(BRACKETED, '')];
  const names = rest.slice(0, rest.indexOf('}')).split(',');
  if (names.some((name) => name.includes('...')))
    throw new TypeError('fixtures must be named one by one, not with ...');
  return names.map((name) => name.split(/[:=]/)[0].trim()).filter(Boolean);
}

function hasSettings(given: unknown): given is [unknown, Settings] {
  return Array.isArray(given) && given.length === 2 && SETTINGS.some((key) => key in Object(given[1]));
}

async function setUp({ name, source }: Fixture, inputs: Values, info: TestInfo): Promise<Live> {
  const [given, released] = [Promise.withResolvers<Live>(), Promise.withResolvers<void>()];
  const tearDown = () => {
    released.resolve();
    return ended;
  };
  const use = (value: unknown) => {
    given.resolve({ value, tearDown });
    return released.promise;
  };
  const ended = (async () => (source as SetUp)(inputs, use, info))();
  ended.then(() => given.reject(new Error(`the fixture "${name}" ended without calling use()`)), given.reject);
  return given.promise;
}

/** The worker fixtures that are live, in the order that they were set up, each with what it was made from. */
const shared: (Live & { fixture: Fixture; inputs: Values })[] = [];

/** The value of a worker fixture, which is set up unless an earlier test made it from the same inputs. */
async function share(fixture: Fixture, inputs: Values, info: TestInfo): Promise<unknown> {
  const known = shared.find(
    (other) =>
      other.fixture.name === fixture.name &&
      other.fixture.source === fixture.source &&
      Object.keys(inputs).every((name) => Object.is(inputs[name], other.inputs[name])),
  );
  if (known) return known.value;
  const live = await setUp(fixture, inputs, info);
  shared.push({ ...live, fixture, inputs });
  return live.value;
}

/** Gives the tear-down of each worker fixture, latest first, and forgets them. */
export function releaseShared(): TearDown[] {
  return shared
    .splice(0)
    .reverse()
    .map(({ tearDown }) => tearDown);
}

/** The fixtures of one test. */
export class Fixtures {
  readonly #known = new Map<string, Fixture>();
  readonly #values = new Map<Fixture, unknown>();
  /** For the test's own fixtures, in the order that they were set up. */
  readonly #tearDowns: TearDown[] = [];

  /** `defined` come from `test.extend`, and `options` from `test.use`. */
  constructor(defined: Layer[], options: Layer[]) {
    for (const [name, given] of defined.flatMap(Object.entries)) this.#define(name, given);
    const defaults = new Map(this.#known);
    for (const [name, given] of options.flatMap(Object.entries)) {
      const usual = given === undefined && defaults.get(name);
      if (usual) this.#known.set(name, usual);
      else this.#define(name, given);
    }
  }

  #define(name: string, given: unknown): void {
    const [source, settings] = hasSettings(given) ? given : [given, {}];
    const overridden = this.#known.get(name);
    const { scope = overridden?.scope ?? 'test', auto = overridden?.auto ?? false, option } = settings as Settings;
    const isConfigured = option && Object.hasOwn(project.use, name);
    this.#known.set(name, { name, source: isConfigured ? project.use[name] : source, scope, auto, overridden });
  }

  /** What `body` asks for. A fixture that asks for its own name gets the one that it overrides. */
  #needs(body: unknown, asker?: Fixture): Fixture[] {
    if (typeof body !== 'function') return [];
    return parameters(body as object).map((name) => {
      const fixture = name === asker?.name ? asker.overridden : this.#known.get(name);
      if (!fixture) throw new Error(`there is no fixture called "${name}"`);
      return fixture;
    });
  }

  /** `wanted` and all that they need, each after what it needs. */
  #inOrder(wanted: Fixture[], path: Fixture[] = [], found = new Set<Fixture>()): Set<Fixture> {
    for (const fixture of wanted) {
      if (path.includes(fixture)) {
        throw new Error(`fixtures need each other: ${[...path, fixture].map(({ name }) => name).join(' -> ')}`);
      }
      if (found.has(fixture)) continue;
      this.#inOrder(this.#needs(fixture.source, fixture), [...path, fixture], found).add(fixture);
    }
    return found;
  }

  #automatic(scope?: Scope): Fixture[] {
    return [...this.#known.values()].filter((fixture) => fixture.auto && fixture.scope === (scope ?? fixture.scope));
  }

  /** All that must be set up for `wanted`, in order. */
  #plan(wanted: Fixture[]): Fixture[] {
    const plan = [...this.#inOrder(wanted)];
    const options = plan.some(({ name }) => name === 'browser') && this.#known.get(BROWSER_OPTIONS);
    return options ? [...this.#inOrder([options, ...plan])] : plan;
  }

  /** What running `bodies` would set up. */
  usedBy(bodies: Body[]): Fixture[] {
    return this.#plan([...this.#automatic(), ...bodies.flatMap((body) => this.#needs(body))]);
  }

  async setUpAutomatic(scope: Scope, info: TestInfo): Promise<void> {
    await this.#provide(this.#automatic(scope), info);
  }

  /** Calls `body` with the fixtures that it asks for. */
  async call(body: Body, info: TestInfo): Promise<unknown> {
    const { alarm } = info;
    const values = await this.#provide(this.#needs(body), info);
    // Its test may have timed out meanwhile, and been cleaned up after.
    return alarm.hasRung ? undefined : body(values, info);
  }

  async #provide(wanted: Fixture[], info: TestInfo): Promise<Values> {
    for (const fixture of this.#plan(wanted)) {
      if (this.#values.has(fixture)) continue;
      this.#values.set(
        fixture,
        typeof fixture.source === 'function' ? await this.#make(fixture, info) : fixture.source,
      );
    }
    return this.#ready(wanted);
  }

  #ready(fixtures: Fixture[]): Values {
    return Object.fromEntries(fixtures.map((fixture) => [fixture.name, this.#values.get(fixture)]));
  }

  async #make(fixture: Fixture, info: TestInfo): Promise<unknown> {
    const inputs = this.#ready(this.#needs(fixture.source, fixture));
    if (fixture.scope === 'worker') return share(fixture, inputs, info);
    const { value, tearDown } = await setUp(fixture, inputs, info);
    this.#tearDowns.push(tearDown);
    return value;
  }

  /** Gives the tear-down of each of the test's own fixtures, latest first, and forgets them. */
  release(): TearDown[] {
    this.#values.clear();
    return this.#tearDowns.splice(0).reverse();
  }
}
