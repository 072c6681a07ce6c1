import { setContent } from 'tabwarden:browser/eval@0.1.0';
import * as navigate from 'tabwarden:browser/navigate@0.1.0';
import * as read from 'tabwarden:browser/read@0.1.0';
import type { Navigated, Options, Pending } from 'tabwarden:browser/types@0.1.0';
import type * as api from 'tabwarden';
import { settle } from '../runtime/loop.ts';
import { options } from '../runtime/options.ts';
import { refuseOptions, string } from './arguments.ts';
import { inSteps } from './errors.ts';
import { addScriptTag, addStyleTag, evaluate, UNTIMED, waitForFunction } from './evaluate.ts';
import type { Frame } from './frame.ts';
import { type Response, responseFor } from './network.ts';
import { ShortForms } from './short-forms.ts';
import { countdown } from './timeouts.ts';
import { describeMatch, urlTest } from './urls.ts';
import { nextEvent, sleep } from './waits.ts';

/** A document: what pages and frames share. */
export abstract class Scope extends ShortForms implements api.Scope {
  abstract url(): string;
  protected abstract ownFrame(): Frame;

  /** As `timed`, with the default timeout of navigations. */
  protected navigating(given?: api.Timeout): Options {
    return options({ ...given, timeout: given?.timeout ?? this.home.timeouts.navigation });
  }

  protected async arrive(navigation: Pending<Navigated>): Promise<Response | null> {
    const { response } = await settle(navigation);
    return response && responseFor(response);
  }

  async title(): Promise<string> {
    return (await this.read('title')) ?? '';
  }

  async content(given?: object): Promise<string> {
    return (await this.read('outerHtml', given)) ?? '';
  }

  async goto(url: string, given?: api.LoadOptions): Promise<Response | null> {
    return this.arrive(navigate.openInFrame(this.home.id, this.selector, string(url, 'url'), this.navigating(given)));
  }

  async waitForLoadState(state = 'load', given?: api.Timeout): Promise<void> {
    await settle(read.waitForLoad(this.home.id, this.selector, string(state, 'state'), this.navigating(given)));
  }

  async waitForURL(url: api.UrlMatch, given: api.LoadOptions = {}): Promise<void> {
    if (typeof url === 'string') {
      await settle(read.waitForUrl(this.home.id, this.selector, url, this.navigating(given)));
    } else if (urlTest(url, this.home.context())(this.url())) {
      const { waitUntil, ...rest } = given;
      await this.waitForLoadState(waitUntil, rest);
    } else {
      await inSteps(() => this.#nextNavigation({ ...given, url }));
    }
  }

  async waitForNavigation(given: api.LoadOptions & { url?: api.UrlMatch } = {}): Promise<Response | null> {
    const responses: api.Response[] = [];
    const collect = (response: api.Response) => response.request().isNavigationRequest() && responses.push(response);
    this.home.on('response', collect);
    try {
      const [arrived] = (await inSteps(() => this.#nextNavigation(given))).split('#');
      const found = responses.findLast(
        (response) => response.url() === arrived && response.frame() === this.ownFrame(),
      );
      return (found as Response | undefined) ?? null;
    } finally {
      this.home.off('response', collect);
    }
  }

  /** Waits until this document's frame goes to a matching URL and loads it, and gives that URL. */
  async #nextNavigation(given: api.LoadOptions & { url?: api.UrlMatch }): Promise<string> {
    const { url, waitUntil, timeout = this.home.timeouts.navigation, ...unknown } = given;
    refuseOptions(unknown);
    const matches = url === undefined ? () => true : urlTest(url, this.home.context());
    const own = this.ownFrame();
    const left = countdown(timeout);
    await nextEvent<api.PageEvents, 'framenavigated'>(this.home, 'framenavigated', {
      what: url === undefined ? 'a navigation' : `a URL that matches ${describeMatch(url)}`,
      timeout,
      predicate: (frame) => frame === own && matches(own.reportedUrl),
    });
    const arrived = own.reportedUrl;
    await this.waitForLoadState(waitUntil, { timeout: left() });
    return arrived;
  }

  waitForTimeout(milliseconds: number): Promise<void> {
    return sleep(milliseconds);
  }

  evaluate<Result>(code: unknown, arg?: unknown): Promise<Result> {
    return evaluate(this, code, arg, UNTIMED);
  }

  waitForFunction<Result>(code: unknown, arg?: unknown, given?: api.Timeout): Promise<api.JSHandle<Result>> {
    return waitForFunction(this, code, arg, given);
  }

  async setContent(html: string, given?: api.LoadOptions): Promise<void> {
    await settle(setContent(this.home.id, this.selector, string(html, 'html'), this.navigating(given)));
  }

  addScriptTag(given: api.TagOptions): Promise<void> {
    return inSteps(() => addScriptTag(this, given));
  }

  addStyleTag(given: api.TagOptions): Promise<void> {
    return inSteps(() => addStyleTag(this, given));
  }
}
