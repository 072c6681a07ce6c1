import { restoreContext } from 'tabwarden:browser/cookies@0.1.0';
import { write as log } from 'tabwarden:browser/log@0.1.0';
import * as navigate from 'tabwarden:browser/navigate@0.1.0';
import * as read from 'tabwarden:browser/read@0.1.0';
import type * as api from 'tabwarden';
import { BrowserError } from '../runtime/errors.ts';
import { now, settle } from '../runtime/loop.ts';
import { deepEqual } from '../runtime/node/equal.ts';
import { options } from '../runtime/options.ts';
import { refuseOptions, withoutDefaults } from './arguments.ts';
import { BrowserContext } from './context.ts';
import { stateJson } from './cookies.ts';
import { emitting, Plain } from './emitter.ts';
import type { Page } from './page.ts';
import { contexts } from './registry.ts';

/** Context options that tabwarden offers at this one value only. */
const FIXED = {
  acceptDownloads: true,
  bypassCSP: false,
  defaultBrowserType: 'chromium',
  ignoreHTTPSErrors: false,
  javaScriptEnabled: true,
  offline: false,
  serviceWorkers: 'allow',
};

/** The launch options that are the user's to decide. */
const USERS_CHOICE = ['args', 'channel', 'chromiumSandbox', 'executablePath', 'headless', 'slowMo', 'timeout'];

/** A set of contexts. Every one of these shares the host's one browser process. */
export class Browser
  extends emitting<api.BrowserEvents, typeof Plain>(Plain, { disconnected: null })
  implements api.Browser
{
  /** The options of the context that the session started with. */
  static firstContext: object = {};
  #connected = true;

  async newContext(given: api.ContextOptions = {}): Promise<BrowserContext> {
    if (!this.#connected) throw new BrowserError('the browser was closed', 'closed');
    const caller = new Error();
    const { storageState, strictSelectors: _, ...rest } = given;
    const settings = options(withoutDefaults(rest, FIXED));
    if (storageState) {
      const restoring = restoreContext(await stateJson(storageState), settings);
      return new BrowserContext(this, await settle(restoring, caller), given);
    }
    const isLikeFirst = deepEqual(new Set(settings), new Set(options(Browser.firstContext)));
    const first = isLikeFirst ? this.#takeFirstContext(given) : undefined;
    return first ?? new BrowserContext(this, await settle(navigate.newContext(settings)), given);
  }

  /** The context that the session started with, if nothing has used it. Another would cost 100 ms. */
  #takeFirstContext(given: api.ContextOptions): BrowserContext | undefined {
    const [first, second] = now(read.contexts());
    if (!first || second || contexts.has(first.id) || first.tabs.length !== 1) return undefined;
    if (now(read.frames(first.tabs[0]))[0].url !== 'about:blank') return undefined;
    return Object.assign(new BrowserContext(this, first.id, given), { spareTab: first.tabs[0] });
  }

  async newPage(given?: api.ContextOptions): Promise<Page> {
    const context = await this.newContext(given);
    return Object.assign(await context.newPage(), { ownsContext: true });
  }

  contexts(): BrowserContext[] {
    return [...contexts.values()].filter((context) => context.browser() === this);
  }

  browserType(): api.BrowserType {
    return chromium;
  }

  isConnected(): boolean {
    return this.#connected;
  }

  async close({ reason: _, ...unknown }: api.CloseOptions = {}): Promise<void> {
    refuseOptions(unknown);
    if (!this.#connected) return;
    this.#connected = false;
    await Promise.all(this.contexts().map((context) => context.close()));
    this.emit('disconnected', this);
  }
}

export class BrowserType implements api.BrowserType {
  name(): string {
    return 'chromium';
  }

  async launch(given: api.LaunchOptions = {}): Promise<Browser> {
    const asked = withoutDefaults(given, { headless: true, slowMo: 0, devtools: false });
    const names = Object.keys(asked);
    refuseOptions(Object.fromEntries(names.filter((name) => !USERS_CHOICE.includes(name)).map((name) => [name, true])));
    if (names.length > 0) {
      log(
        'warn',
        `launch(): no effect from ${names.join(', ')}; the user picks the browser, with --browser and --headed`,
      );
    }
    return new Browser();
  }
}

export const chromium = new BrowserType();
