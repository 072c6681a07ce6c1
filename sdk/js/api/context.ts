import * as navigate from 'tabwarden:browser/navigate@0.1.0';
import * as read from 'tabwarden:browser/read@0.1.0';
import type * as api from 'tabwarden';
import { now, settle } from '../runtime/loop.ts';
import { options } from '../runtime/options.ts';
import { refuseOptions, string } from './arguments.ts';
import type { Browser } from './browser.ts';
import { configurable, SHARED_EVENTS } from './configurable.ts';
import * as jar from './cookies.ts';
import { type Offered, Plain } from './emitter.ts';
import { inSteps, invalid, recover } from './errors.ts';
import { addInitScript } from './evaluate.ts';
import { APIRequestContext } from './fetch.ts';
import { Page } from './page.ts';
import { contexts, pages } from './registry.ts';
import { Timeouts } from './timeouts.ts';
import { abandonWaits } from './waits.ts';

const EVENTS: Offered<api.ContextEvents> = { ...SHARED_EVENTS, close: null, page: null, weberror: 'console' };

export class BrowserContext
  extends configurable<api.ContextEvents, typeof Plain>(Plain, EVENTS)
  implements api.BrowserContext
{
  readonly id: number;
  readonly timeouts = new Timeouts();
  readonly request = new APIRequestContext(this);
  readonly viewport: api.Size;
  readonly strictSelectors: boolean;
  /** A blank tab that the host has open already, which the first `newPage` takes. */
  spareTab: number | undefined;
  readonly #browser: Browser;

  constructor(browser: Browser, id: number, given: api.ContextOptions = {}) {
    super();
    this.id = id;
    this.viewport = given.viewport ?? { width: 1280, height: 720 };
    this.strictSelectors = given.strictSelectors ?? false;
    this.#browser = browser;
    contexts.set(id, this);
  }

  /** The page of one of this context's tabs. The first call announces it. */
  adopt(tab: number, opener?: Page): Page {
    const known = pages.get(tab);
    if (known) return known;
    const page = new Page(this, tab, opener);
    this.emit('page', page);
    opener?.emit('popup', page);
    return page;
  }

  baseURL(): string | null {
    return now(read.contexts()).find(({ id }) => id === this.id)?.baseUrl ?? null;
  }

  /** Has the host hold whatever a route of this context or of its pages may match. */
  intercept(): Promise<void> {
    const globs = [this, ...this.pages()].flatMap(({ router }) => router.globs());
    return settle(navigate.intercept(this.id, [...new Set(globs)]));
  }

  context(): BrowserContext {
    return this;
  }

  browser(): Browser {
    return this.#browser;
  }

  async newPage(unknown?: object): Promise<Page> {
    refuseOptions(unknown);
    const spare = this.spareTab;
    this.spareTab = undefined;
    return this.adopt(spare ?? (await settle(navigate.newTab(this.id))));
  }

  pages(): Page[] {
    return [...pages.values()].filter((page) => page.context() === this);
  }

  async grantPermissions(permissions: readonly string[], given?: { origin?: string }): Promise<void> {
    if (!Array.isArray(permissions)) throw invalid('permissions: expected an array');
    const names = permissions.map((name) => string(name, 'permission'));
    // To the host, an empty list means revoking them all.
    if (names.length > 0) await settle(navigate.grantPermissions(this.id, names, options(given)));
  }

  async clearPermissions(): Promise<void> {
    await settle(navigate.grantPermissions(this.id, [], []));
  }

  addInitScript<Arg>(script: api.InitScript<Arg>, arg?: Arg): Promise<void> {
    return addInitScript(this.id, null, script, arg);
  }

  cookies(urls: string | readonly string[] = []): Promise<api.Cookie[]> {
    return jar.cookies(this.id, urls);
  }

  addCookies(cookies: readonly api.NewCookie[]): Promise<void> {
    return jar.addCookies(this.id, cookies);
  }

  clearCookies(filter: jar.Filter = {}): Promise<void> {
    return inSteps(() => jar.clearCookies(this.id, filter));
  }

  storageState(given: { path?: string } = {}): Promise<api.StorageState> {
    return jar.storageState(this.id, given);
  }

  async close({ reason: _, ...unknown }: api.CloseOptions = {}): Promise<void> {
    refuseOptions(unknown);
    if (this.isClosed()) return;
    await settle(navigate.closeContext(this.id)).catch(recover(['closed'], undefined));
    if (!contexts.delete(this.id)) return;
    this.spareTab = undefined;
    for (const page of this.pages()) page.markClosed();
    this.emit('close', this);
    abandonWaits(this, 'the context was closed');
  }

  isClosed(): boolean {
    return !contexts.has(this.id);
  }
}
