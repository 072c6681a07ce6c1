// The fixtures and options that every test has.

import { write as log } from 'tabwarden:browser/log@0.1.0';
import * as read from 'tabwarden:browser/read@0.1.0';
import type * as api from 'tabwarden';
import { Browser } from '../api/browser.ts';
import type { BrowserContext } from '../api/context.ts';
import { invalid } from '../api/errors.ts';
import { modules } from '../api/index.ts';
import { setTestIdAttribute } from '../api/selector.ts';
import { Timeouts } from '../api/timeouts.ts';
import { settle } from '../runtime/loop.ts';
import { names } from '../runtime/refusal.ts';
import { BROWSER_OPTIONS, type Fixture, type Layer, type Values } from './fixtures.ts';
import { type TestInfo, withinTest } from './info.ts';

type Use = (value: unknown) => Promise<void>;

/** Options that go to each new context, which refuses those that it does not offer. */
const CONTEXT_OPTIONS: Values = {
  ...unset(
    names(`acceptDownloads bypassCSP clientCertificates colorScheme contrast defaultBrowserType deviceScaleFactor
    extraHTTPHeaders forcedColors geolocation httpCredentials ignoreHTTPSErrors locale locateOnlyVisible offline
    permissions proxy reducedMotion screen serviceWorkers storageState timezoneId userAgent`),
  ),
  hasTouch: false,
  isMobile: false,
  javaScriptEnabled: true,
  viewport: { width: 1280, height: 720 },
};
const DEVICE_OPTIONS = names(`colorScheme deviceScaleFactor hasTouch isMobile locale reducedMotion timezoneId userAgent
  viewport`);
/** Options that the command line decides. */
export const USERS_OPTIONS = names('channel connectOptions headless launchOptions reuseContext screenshot trace video');
const OTHER_OPTIONS: Values = {
  actionTimeout: 0,
  browserName: 'chromium',
  contextOptions: {},
  navigationTimeout: 0,
  testIdAttribute: 'data-testid',
};

/** The fixture that is set up if and only if a test needs the session's browser. */
export const SESSION = '_sessionURL';

function unset(options: string[]): Values {
  return Object.fromEntries(options.map((name) => [name, undefined]));
}

/** With no timeout of its own, an operation has what the test has left, and so still says what it waited for. */
class UntilTheTestEnds extends Timeouts {
  override get action(): number {
    return withinTest(0);
  }

  override get navigation(): number {
    return withinTest(0);
  }
}

/** Those of `options` that say what device to emulate, and are not the usual ones. */
export function deviceOf(options: Values): Values {
  const set = DEVICE_OPTIONS.filter((name) => options[name] && options[name] !== CONTEXT_OPTIONS[name]);
  return Object.fromEntries(set.map((name) => [name, options[name]]));
}

/** The options of the running test, and those of them that a new context must be told. */
let current: { options: Values; forContexts: api.ContextOptions } = { options: {}, forContexts: {} };

/** A browser whose contexts start from the running test's options. */
class TestBrowser extends Browser {
  override async newContext(given: api.ContextOptions = {}): Promise<BrowserContext> {
    const context = await super.newContext({ ...current.forContexts, ...given });
    Object.assign(context, { timeouts: new Timeouts(new UntilTheTestEnds()) });
    const { actionTimeout, navigationTimeout } = current.options as Record<string, number>;
    if (actionTimeout) context.setDefaultTimeout(actionTimeout);
    if (actionTimeout || navigationTimeout) context.setDefaultNavigationTimeout(navigationTimeout);
    return context;
  }
}

/** Those of the user's options that `options` asks for in vain. */
export function idleOptions(options: Values): string[] {
  const happensAnyway = [undefined, 'off', 'only-on-failure'];
  const isIdle = (name: string, value: unknown) =>
    !happensAnyway.includes(value as string) && !(name === 'headless' && value);
  return USERS_OPTIONS.filter((name) => isIdle(name, options[name]));
}

function browserOptions(options: Values, use: Use): Promise<void> {
  if (options.browserName !== 'chromium') throw invalid(`tabwarden does not offer the browser ${options.browserName}`);
  const idle = idleOptions(options);
  if (idle.length > 0) log('warn', `test.use(): no effect from ${idle.join(', ')}; see tabwarden test --help`);
  setTestIdAttribute(options.testIdAttribute as string);
  // A context with the project's own options can be the one that the host has opened already.
  const usual = Object.entries({ ...CONTEXT_OPTIONS, baseURL: options[SESSION] });
  const changed = usual.filter(([name, value]) => options[name] !== value).map(([name]) => [name, options[name]]);
  current = { options, forContexts: { ...(options.contextOptions as object), ...Object.fromEntries(changed) } };
  return use(undefined);
}

async function sessionURL(_: Values, use: Use): Promise<void> {
  const [first] = await settle(read.contexts());
  // Specs write `${baseURL}/path`.
  await use(first?.baseUrl?.replace(/^(\w+:\/\/[^/]+)\/$/, '$1'));
}

/** Lends a new context. The host closes the last ones itself, once it has its screenshot of any failure. */
async function withContext(browser: Browser, info: TestInfo, lend: (context: BrowserContext) => Promise<void>) {
  const context = await browser.newContext();
  await lend(context);
  if (!info.endsInstance) await context.close();
}

function context({ browser }: { browser: Browser }, use: Use, info: TestInfo): Promise<void> {
  if (info.isInHookForAll) {
    throw invalid('`page` and `context` belong to one test: in beforeAll and afterAll, use browser.newPage()');
  }
  return withContext(browser, info, use);
}

/** Saves reading the names from a function's source. */
function needing<SetUp extends object>(needs: string[], setUp: SetUp): SetUp {
  return Object.assign(setUp, { needs });
}

const OPTIONS = { ...CONTEXT_OPTIONS, ...unset(USERS_OPTIONS), ...OTHER_OPTIONS };

export const BUILT_IN: Layer = {
  ...Object.fromEntries(Object.entries(OPTIONS).map(([name, value]) => [name, [value, { option: true }]])),
  [SESSION]: [needing([], sessionURL), { scope: 'worker' }],
  [BROWSER_OPTIONS]: needing([SESSION, 'baseURL', ...Object.keys(OPTIONS)], browserOptions),
  baseURL: needing([SESSION], (values: Values, use: Use) => use(values[SESSION])),
  browser: [needing([], (_: Values, use: Use) => use(new TestBrowser())), { scope: 'worker' }],
  context: needing(['browser'], context),
  page: needing(['context'], async ({ context }: { context: BrowserContext }, use: Use) =>
    use(await context.newPage()),
  ),
  playwright: modules.playwright,
  request: needing(['browser'], ({ browser }: { browser: Browser }, use: Use, info: TestInfo) =>
    withContext(browser, info, ({ request }) => use(request)),
  ),
};

export function isBuiltIn({ name, overridden }: Fixture): boolean {
  return name in BUILT_IN && !overridden;
}
