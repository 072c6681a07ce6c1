// Fixtures: what each needs, and setting them up and tearing them down in order.

import type { TestInfo } from './info.ts';

export type Values = Record<string, unknown>;
/** A test, hook or condition. Its first parameter names the fixtures that it needs. */
export type Body = (fixtures: Values, info: TestInfo) => unknown;
/** What one call of `test.extend` or `test.use` was given. */
export type Layer = Record<string, unknown>;
export type Scope = 'test' | 'worker';

type SetUp = (fixtures: Values, use: (value: unknown) => Promise<void>, info: TestInfo) => unknown;
type Settings = { scope?: Scope; auto?: boolean };
/** `source` is a function that sets it up, or else its value. */
type Fixture = { name: string; source: unknown; scope: Scope; auto: boolean; overridden?: Fixture };
type Live = { value: unknown; tearDown(): Promise<unknown> };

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

/** The fixtures of one test. */
export class Fixtures {
  readonly #known = new Map<string, Fixture>();
  /** In the order that they were set up. */
  readonly #live = new Map<Fixture, Live>();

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
    const { scope = overridden?.scope ?? 'test', auto = overridden?.auto ?? false } = settings as Settings;
    this.#known.set(name, { name, source, scope, auto, overridden });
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

  /** Whether running `bodies` would set up the fixture `name`. */
  wouldUse(name: string, bodies: Body[]): boolean {
    const used = this.#inOrder([...this.#automatic(), ...bodies.flatMap((body) => this.#needs(body))]);
    return used.values().some((fixture) => fixture.name === name);
  }

  async setUpAutomatic(scope: Scope, info: TestInfo): Promise<void> {
    await this.#values(this.#automatic(scope), info);
  }

  /** Calls `body` with the fixtures that it asks for. */
  async call(body: Body, info: TestInfo): Promise<unknown> {
    const { alarm } = info;
    const values = await this.#values(this.#needs(body), info);
    // Its test may have timed out meanwhile, and been cleaned up after.
    return alarm.hasRung ? undefined : body(values, info);
  }

  async #values(wanted: Fixture[], info: TestInfo): Promise<Values> {
    for (const fixture of this.#inOrder(wanted)) {
      if (!this.#live.has(fixture)) this.#live.set(fixture, await this.#setUp(fixture, info));
    }
    return this.#ready(wanted);
  }

  #ready(fixtures: Fixture[]): Values {
    return Object.fromEntries(fixtures.map((fixture) => [fixture.name, this.#live.get(fixture)?.value]));
  }

  async #setUp(fixture: Fixture, info: TestInfo): Promise<Live> {
    const { name, source } = fixture;
    if (typeof source !== 'function') return { value: source, tearDown: async () => {} };
    const [given, released] = [Promise.withResolvers<Live>(), Promise.withResolvers<void>()];
    const tearDown = () => {
      released.resolve();
      return ended;
    };
    const use = (value: unknown) => {
      given.resolve({ value, tearDown });
      return released.promise;
    };
    const ended = (async () => (source as SetUp)(this.#ready(this.#needs(source, fixture)), use, info))();
    ended.then(() => given.reject(new Error(`the fixture "${name}" ended without calling use()`)), given.reject);
    return given.promise;
  }

  /** Gives the tear-down of each live fixture of `scope`, latest first, and forgets them. */
  release(scope: Scope): (() => Promise<unknown>)[] {
    const leaving = [...this.#live].filter(([fixture]) => fixture.scope === scope).reverse();
    for (const [fixture] of leaving) this.#live.delete(fixture);
    return leaving.map(([, { tearDown }]) => tearDown);
  }
}
