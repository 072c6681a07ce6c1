/** What spec files see, beside tabwarden.d.ts. Members mean what those of Playwright Test do, unless a comment says more. */
declare module '@playwright/test' {
  import type {
    APIRequestContext,
    APIResponse,
    Browser,
    BrowserContext,
    ContextOptions,
    Locator,
    Page,
    TextMatch,
    Timeout,
    Unchecked,
    UrlMatch,
  } from 'tabwarden';

  export * from 'tabwarden';

  export const test: TestType<TestFixtures>;
  export const expect: Expect;
  export default test;
  export function mergeTests<A, B>(first: TestType<A>, second: TestType<B>): TestType<A & B>;
  export function mergeExpects<A, B>(first: Expect<A>, second: Expect<B>): Expect<A & B>;
  export function defineConfig<Options = object>(...configs: Config<Options>[]): Config<Options>;

  type Some<Item> = Item | Item[];
  type Settable<Options> = Timeout & {
    name?: string;
    testDir?: string;
    testMatch?: Some<TextMatch>;
    testIgnore?: Some<TextMatch>;
    grep?: Some<RegExp>;
    grepInvert?: Some<RegExp>;
    fullyParallel?: boolean;
    retries?: number;
    workers?: number | string;
    metadata?: object;
    expect?: Timeout & { toPass?: Pace };
    use?: Partial<TestFixtures & Options>;
  };
  export type Config<Options = object> = Settable<Options> & {
    forbidOnly?: boolean;
    projects?: (Settable<Options> & { default?: boolean; dependencies?: string[] })[];
  };

  export type TestFixtures = ContextOptions & {
    page: Page;
    context: BrowserContext;
    browser: Browser;
    request: APIRequestContext;
    browserName: string;
    actionTimeout: number;
    navigationTimeout: number;
    contextOptions: ContextOptions;
    testIdAttribute: string;
  };

  export type Annotation = { type: string; description?: string };
  export type TestDetails = { tag?: string | string[]; annotation?: Annotation | Annotation[] };
  export type TestStatus = 'passed' | 'failed' | 'timedOut' | 'skipped';
  type Modify = (condition?: unknown, description?: string) => void;

  export interface TestInfo extends Record<'skip' | 'fixme' | 'fail' | 'slow', Modify> {
    title: string;
    titlePath: string[];
    testId: string;
    file: string;
    line: number;
    tags: string[];
    annotations: Annotation[];
    retry: number;
    workerIndex: number;
    parallelIndex: number;
    project: { name: string; use: Unchecked; metadata: Unchecked };
    outputDir: string;
    status: TestStatus;
    expectedStatus: TestStatus;
    error?: Error;
    errors: Error[];
    duration: number;
    timeout: number;
    setTimeout(timeout: number): void;
    /** Writing there needs `--out`. */
    outputPath(...parts: string[]): string;
    /** Kept only with `--out`. */
    attach(name: string, content: { body?: string | Uint8Array; path?: string; contentType?: string }): Promise<void>;
  }

  type Body<Given> = (fixtures: Given, info: TestInfo) => unknown;
  type Declare<Callback> = {
    (title: string, body: Callback): void;
    (title: string, details: TestDetails, body: Callback): void;
  };
  type Describe = Declare<() => void> & ((body: () => void) => void);
  type Hook<Given> = ((body: Body<Given>) => void) & ((title: string, body: Body<Given>) => void);
  type Modifier<Given> = ((condition: (fixtures: Given) => unknown, description?: string) => void) & Modify;
  type SetUp<Value, Given> = (fixtures: Given, use: (value: Value) => Promise<void>, info: TestInfo) => unknown;
  type Settings = { scope?: 'test' | 'worker'; auto?: boolean; option?: boolean; title?: string; box?: boolean };
  type Definitions<Defined, Given> = {
    [Name in keyof Defined]?:
      | Defined[Name]
      | SetUp<Defined[Name], Given>
      | [Defined[Name] | SetUp<Defined[Name], Given>, Settings];
  };
  type Step = <Result>(
    title: string,
    body: (step: { titlePath: string[]; skip: Modify; attach: TestInfo['attach'] }) => Result,
    options?: Timeout & { box?: boolean },
  ) => Promise<Awaited<Result>>;

  export interface TestType<Given> extends Declare<Body<Given>> {
    only: Declare<Body<Given>>;
    skip: Declare<Body<Given>> & Modifier<Given>;
    fixme: Declare<Body<Given>> & Modifier<Given>;
    fail: Declare<Body<Given>> & Modifier<Given> & { only: Declare<Body<Given>> };
    slow: Modifier<Given>;
    describe: Describe &
      Record<'only' | 'skip' | 'fixme', Describe> &
      Record<'serial' | 'parallel', Describe & { only: Describe }> & {
        configure(options: Timeout & { mode?: 'default' | 'parallel' | 'serial'; retries?: number }): void;
      };
    beforeAll: Hook<Given>;
    beforeEach: Hook<Given>;
    afterEach: Hook<Given>;
    afterAll: Hook<Given>;
    step: Step & { skip(title: string, body: () => unknown): Promise<void> };
    use(options: Definitions<Given, Given>): void;
    extend<Added = object, Worker = object>(
      fixtures: NoInfer<Definitions<Added & Worker & Given, Added & Worker & Given>>,
    ): TestType<Added & Worker & Given>;
    setTimeout(timeout: number): void;
    info(): TestInfo;
    expect: Expect;
  }

  type Later = Promise<void>;
  type Caseless = Timeout & { ignoreCase?: boolean };
  type Pace = Timeout & { intervals?: number[] };
  type Message = string | { message?: string };
  type Is<Option extends string = never> = (options?: Timeout & { [Name in Option]?: boolean }) => Later;
  type Has<Expected, Options = Timeout> = (expected: Expected, options?: Options) => Later;

  interface ValueMatchers<Result>
    extends Record<`toBe${'Defined' | 'Undefined' | 'Null' | 'NaN' | 'Truthy' | 'Falsy'}`, () => Result>,
      Record<`toBe${'Greater' | 'Less'}Than${'' | 'OrEqual'}`, (expected: number | bigint) => Result>,
      Record<`to${'Be' | 'Equal' | 'StrictEqual' | 'Contain' | 'ContainEqual'}`, (expected: unknown) => Result> {
    toBeCloseTo(expected: number, digits?: number): Result;
    toBeInstanceOf(type: object): Result;
    toHaveLength(length: number): Result;
    toHaveProperty(path: string | (string | number)[], value?: unknown): Result;
    toMatch(expected: TextMatch): Result;
    toMatchObject(expected: object): Result;
    toThrow(expected?: unknown): Result;
    toThrowError(expected?: unknown): Result;
  }

  interface LocatorMatchers {
    toBeAttached: Is<'attached'>;
    toBeChecked: Is<'checked' | 'indeterminate'>;
    toBeDisabled: Is;
    toBeEditable: Is<'editable'>;
    toBeEmpty: Is;
    toBeEnabled: Is<'enabled'>;
    toBeFocused: Is;
    toBeHidden: Is;
    toBeInViewport: Is;
    toBeVisible: Is<'visible'>;
    toContainClass: Has<string | string[]>;
    toContainText: Has<TextMatch | TextMatch[], Caseless & { useInnerText?: boolean }>;
    toHaveAccessibleDescription: Has<TextMatch, Caseless>;
    toHaveAccessibleName: Has<TextMatch, Caseless>;
    toHaveAttribute(name: string, options?: Timeout): Later;
    toHaveAttribute(name: string, value: TextMatch, options?: Caseless): Later;
    toHaveClass: Has<TextMatch | TextMatch[]>;
    toHaveCount: Has<number>;
    toHaveCSS(name: string, value: TextMatch, options?: Timeout): Later;
    toHaveId: Has<TextMatch>;
    /** Needs `--allow-eval`. */
    toHaveJSProperty(name: string, value: unknown, options?: Timeout): Later;
    toHaveRole: Has<string>;
    toHaveText: Has<TextMatch | TextMatch[], Caseless & { useInnerText?: boolean }>;
    toHaveValue: Has<TextMatch>;
    toHaveValues: Has<TextMatch[]>;
    toMatchAriaSnapshot: Has<string>;
  }

  interface Denial {
    /** The operation is refused by the policy, with a message that has `reason` in it. Playwright lacks this. */
    toBeDenied(reason?: TextMatch): Later;
  }

  type Particular<Value> = Value extends Page
    ? { toHaveTitle: Has<TextMatch>; toHaveURL: Has<UrlMatch, Caseless> }
    : Value extends Locator
      ? LocatorMatchers
      : Value extends APIResponse
        ? { toBeOK(): Later }
        : Value extends () => unknown
          ? Denial & { toPass(options?: Pace): Later }
          : Value extends Promise<unknown>
            ? Denial
            : unknown;

  export type MatcherResult = { pass: boolean; message(): string };
  export type MatcherState = { isNot: boolean; promise: string; timeout: number; utils: Unchecked };
  type Matcher = (this: MatcherState, ...values: Unchecked[]) => MatcherResult | Promise<MatcherResult>;
  type AddedMatchers<Added> = {
    [Name in keyof Added]: Added[Name] extends (received: Unchecked, ...expected: infer Expected) => infer Result
      ? (...expected: Expected) => Result extends Promise<unknown> ? Later : undefined
      : never;
  };
  type Negatable<Matchers> = Matchers & { not: Matchers };
  type Assertions<Value, Added> = Negatable<ValueMatchers<void> & Particular<Value> & AddedMatchers<Added>> &
    Record<'resolves' | 'rejects', Negatable<ValueMatchers<Later>>>;

  interface AsymmetricMatchers {
    any(type: unknown): Unchecked;
    anything(): Unchecked;
    arrayContaining(items: unknown[]): Unchecked;
    arrayOf(item: unknown): Unchecked;
    closeTo(expected: number, digits?: number): Unchecked;
    objectContaining(members: object): Unchecked;
    stringContaining(part: string): Unchecked;
    stringMatching(pattern: TextMatch): Unchecked;
  }

  export interface Expect<Added = object> extends Negatable<AsymmetricMatchers> {
    <Value>(received: Value, message?: Message): Assertions<Value, Added>;
    soft: Expect<Added>;
    poll(read: () => unknown, options?: string | (Pace & { message?: string })): Negatable<ValueMatchers<Later>>;
    configure(options: Timeout & { soft?: boolean; message?: string }): Expect<Added>;
    extend<More extends Record<string, Matcher>>(matchers: More): Expect<Added & More>;
  }
}

declare module 'tabwarden' {
  export { expect, test } from '@playwright/test';
}
