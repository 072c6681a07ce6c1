import * as navigate from 'tabwarden:browser/navigate@0.1.0';
import type * as api from 'tabwarden';
import { settle } from '../runtime/loop.ts';
import { natural, refuseOptions, string, withoutDefaults } from './arguments.ts';
import { pdf, screenshot } from './capture.ts';
import { configurable, SHARED_EVENTS } from './configurable.ts';
import type { BrowserContext } from './context.ts';
import type { Offered } from './emitter.ts';
import { invalid, recover } from './errors.ts';
import { addInitScript } from './evaluate.ts';
import { type Frame, FrameTree } from './frame.ts';
import { Keyboard, Mouse } from './input.ts';
import { Locator } from './locator.ts';
import type { Response } from './network.ts';
import { pages } from './registry.ts';
import { Scope } from './scope.ts';
import { Timeouts } from './timeouts.ts';
import { describeMatch, urlTest } from './urls.ts';
import { abandonWaits, nextEvent } from './waits.ts';

const EVENTS: Offered<api.PageEvents> = {
  ...SHARED_EVENTS,
  close: null,
  crash: null,
  domcontentloaded: null,
  filechooser: null,
  load: null,
  pageerror: 'console',
  popup: null,
};

export class Page extends configurable<api.PageEvents, typeof Scope>(Scope, EVENTS) implements api.Page {
  readonly home: Page = this;
  readonly id: number;
  readonly timeouts: Timeouts;
  readonly tree: FrameTree;
  readonly keyboard: Keyboard;
  readonly mouse: Mouse;
  readonly request: api.APIRequestContext;
  /** Whether its context was made for it alone, and so closes with it. */
  ownsContext = false;
  readonly #context: BrowserContext;
  readonly #opener: Page | undefined;
  #viewport: api.Size;

  constructor(context: BrowserContext, id: number, opener?: Page) {
    super('', '');
    this.id = id;
    this.timeouts = new Timeouts(context.timeouts);
    this.tree = new FrameTree(this);
    this.keyboard = new Keyboard(id);
    this.mouse = new Mouse(id);
    this.request = context.request;
    this.#context = context;
    this.#opener = opener;
    this.#viewport = context.viewport;
    pages.set(id, this);
  }

  /** Makes a locator for `Finder`, which cannot import its own subclass. */
  locate(root: string, path: string): Locator {
    return new Locator(this, root, path);
  }

  /** Reports an event here and on the context, and says whether either had a listener. */
  report<Name extends keyof api.SharedEvents>(event: Name, value: api.SharedEvents[Name]): boolean {
    const heardByContext = this.#context.emit(event, value as api.ContextEvents[Name]);
    return this.emit(event, value as api.PageEvents[Name]) || heardByContext;
  }

  markClosed(): void {
    if (!pages.delete(this.id)) return;
    this.emit('close', this);
    abandonWaits(this, 'the page was closed');
  }

  protected ownFrame(): Frame {
    return this.tree.main;
  }

  getByRef(ref: string): Locator {
    if (!/^\w+$/.test(string(ref, 'ref'))) throw invalid(`${JSON.stringify(ref)} is not a ref`);
    return this.locate('', `ref=${ref}`);
  }

  context(): BrowserContext {
    return this.#context;
  }

  async opener(): Promise<Page | null> {
    return this.#opener?.isClosed() === false ? this.#opener : null;
  }

  url(): string {
    return this.tree.main.url();
  }

  mainFrame(): Frame {
    return this.tree.main;
  }

  frames(): Frame[] {
    return this.tree.list();
  }

  frame(wanted: string | { name?: string; url?: api.UrlMatch }): Frame | null {
    const { name, url, ...unknown } = typeof wanted === 'string' ? { name: wanted } : wanted;
    refuseOptions(unknown);
    if (name !== undefined) return this.frames().find(({ info }) => info.name === name) ?? null;
    if (url === undefined) throw invalid('frame() needs a name or a url');
    const matches = urlTest(url, this.#context);
    return this.frames().find(({ info }) => matches(info.url)) ?? null;
  }

  async goBack(given?: api.LoadOptions): Promise<Response | null> {
    return this.arrive(navigate.history(this.id, 'back', this.navigating(given)));
  }

  async goForward(given?: api.LoadOptions): Promise<Response | null> {
    return this.arrive(navigate.history(this.id, 'forward', this.navigating(given)));
  }

  async reload(given?: api.LoadOptions): Promise<Response | null> {
    return this.arrive(navigate.history(this.id, 'reload', this.navigating(given)));
  }

  async bringToFront(): Promise<void> {
    await settle(navigate.selectTab(this.id));
  }

  viewportSize(): api.Size {
    return { ...this.#viewport };
  }

  async setViewportSize({ width, height }: api.Size): Promise<void> {
    await settle(navigate.setViewport(this.id, natural(width, 'width'), natural(height, 'height')));
    this.#viewport = { width, height };
  }

  async screenshot(given?: api.ScreenshotOptions): Promise<api.Bytes> {
    return screenshot(this, given);
  }

  async pdf(given?: api.PdfOptions): Promise<api.Bytes> {
    return pdf(this, given);
  }

  addInitScript<Arg>(script: api.InitScript<Arg>, arg?: Arg): Promise<void> {
    return addInitScript(this.#context.id, this.id, script, arg);
  }

  waitForRequest(match: api.TextMatch | api.Predicate<api.Request>, given?: api.Timeout): Promise<api.Request> {
    return this.#waitForMessage('request', match, given);
  }

  waitForResponse(match: api.TextMatch | api.Predicate<api.Response>, given?: api.Timeout): Promise<api.Response> {
    return this.#waitForMessage('response', match, given);
  }

  async #waitForMessage<Name extends 'request' | 'response'>(
    event: Name,
    match: api.TextMatch | api.Predicate<api.PageEvents[Name]>,
    { timeout = this.timeouts.action, ...unknown }: api.Timeout = {},
  ): Promise<api.PageEvents[Name]> {
    refuseOptions(unknown);
    const what = `a ${event} that matches ${describeMatch(match)}`;
    if (typeof match === 'function') return nextEvent(this, event, { what, timeout, predicate: match });
    const matches = urlTest(match, this.#context);
    return nextEvent<api.PageEvents, Name>(this, event, { what, timeout, predicate: (seen) => matches(seen.url()) });
  }

  async close({ reason: _, ...unknown }: api.CloseOptions = {}): Promise<void> {
    refuseOptions(withoutDefaults(unknown, { runBeforeUnload: false }));
    if (this.ownsContext) return this.#context.close();
    if (this.isClosed()) return;
    await settle(navigate.closeTab(this.id)).catch(recover(['closed'], undefined));
    this.markClosed();
  }

  isClosed(): boolean {
    return !pages.has(this.id);
  }
}
