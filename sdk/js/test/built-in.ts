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
import type { Layer, Values } from './fixtures.ts';
import { withinTest } from './info.ts';

type Use = (value: unknown) => Promise<void>;

/** Options that go to each new context, which refuses those that it does not offer. */
const CONTEXT_OPTIONS: Values = {
  ...unset(`acceptDownloads bypassCSP clientCertificates colorScheme defaultBrowserType deviceScaleFactor
    extraHTTPHeaders geolocation httpCredentials ignoreHTTPSErrors locale offline permissions proxy reducedMotion screen
    serviceWorkers storageState timezoneId userAgent`),
  hasTouch: false,
  isMobile: false,
  javaScriptEnabled: true,
  viewport: { width: 1280, height: 720 },
};
/** Options that the command line decides. */
const USERS_OPTIONS = unset('channel connectOptions headless launchOptions screenshot trace video');
const OTHER_OPTIONS: Values = {
  actionTimeout: 0,
  browserName: 'chromium',
  contextOptions: {},
  navigationTimeout: 0,
  testIdAttribute: 'data-testid',
};

/** The fixture that is set up if and only if a test needs the session's browser. */
export const SESSION = '_sessionURL';

function unset(names: string): Values {
  return Object.fromEntries(names.split(/\s+/).map((name) => [name, undefined]));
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

/** A browser whose contexts start from the test's options. */
class TestBrowser extends Browser {
  readonly #options: Values;
  readonly #defaults: api.ContextOptions;

  constructor(options: Values) {
    super();
    // A context with no options can be the one that the host has opened already.
    const usual = { ...CONTEXT_OPTIONS, baseURL: options[SESSION] };
    const changed = Object.entries(usual).filter(([name, value]) => options[name] !== value);
    this.#options = options;
    this.#defaults = {
      ...(options.contextOptions as api.ContextOptions),
      ...Object.fromEntries(changed.map(([name]) => [name, options[name]])),
    };
  }

  override async newContext(given: api.ContextOptions = {}): Promise<BrowserContext> {
    const context = await super.newContext({ ...this.#defaults, ...given });
    Object.assign(context, { timeouts: new Timeouts(new UntilTheTestEnds()) });
    const { actionTimeout, navigationTimeout } = this.#options as Record<string, number>;
    if (actionTimeout) context.setDefaultTimeout(actionTimeout);
    if (actionTimeout || navigationTimeout) context.setDefaultNavigationTimeout(navigationTimeout);
    return context;
  }
}

function browser(options: Values, use: Use): Promise<void> {
  if (options.browserName !== 'chromium') throw invalid(`tabwarden does not offer the browser ${options.browserName}`);
  const ignored = Object.keys(USERS_OPTIONS).filter((name) => options[name] !== undefined);
  if (ignored.length > 0) log('warn', `test.use(): no effect from ${ignored.join(', ')}; see tabwarden test --help`);
  setTestIdAttribute(options.testIdAttribute as string);
  return use(new TestBrowser(options));
}

const OPTIONS = { ...CONTEXT_OPTIONS, ...USERS_OPTIONS, ...OTHER_OPTIONS };

async function sessionURL(_: Values, use: Use): Promise<void> {
  const [first] = await settle(read.contexts());
  // Specs write `${baseURL}/path`.
  await use(first?.baseUrl?.replace(/^(\w+:\/\/[^/]+)\/$/, '$1'));
}

/** The host closes the contexts, after it has taken its screenshot of a failure. */
export const BUILT_IN: Layer = {
  ...OPTIONS,
  [SESSION]: [Object.assign(sessionURL, { needs: [] }), { scope: 'worker' }],
  baseURL: ({ _sessionURL }: Values, use: Use) => use(_sessionURL),
  browser: [Object.assign(browser, { needs: [SESSION, 'baseURL', ...Object.keys(OPTIONS)] }), { scope: 'worker' }],
  context: async ({ browser }: { browser: Browser }, use: Use) => use(await browser.newContext()),
  page: async ({ context }: { context: BrowserContext }, use: Use) => use(await context.newPage()),
  playwright: modules.playwright,
  request: async ({ browser }: { browser: Browser }, use: Use) => use((await browser.newContext()).request),
};
