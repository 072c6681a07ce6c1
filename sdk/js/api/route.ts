import { fulfillRoute } from 'tabwarden:browser/eval@0.1.0';
import { rewriteRoute } from 'tabwarden:browser/input@0.1.0';
import { abortRoute, continueRoute } from 'tabwarden:browser/navigate@0.1.0';
import type { Pending } from 'tabwarden:browser/types@0.1.0';
import type * as api from 'tabwarden';
import { settle } from '../runtime/loop.ts';
import { options } from '../runtime/options.ts';
import { bytes, natural, optionalString, refuseOptions } from './arguments.ts';
import type { BrowserContext } from './context.ts';
import { subscribe } from './emitter.ts';
import { invalid, recover } from './errors.ts';
import { readFile } from './files.ts';
import { headerList, payload, withHeader } from './headers.ts';
import type { Request } from './network.ts';
import { absoluteGlob, urlTest } from './urls.ts';

const MEDIA_TYPES: Record<string, string> = {
  css: 'text/css',
  gif: 'image/gif',
  html: 'text/html',
  jpeg: 'image/jpeg',
  jpg: 'image/jpeg',
  js: 'application/javascript',
  json: 'application/json',
  mjs: 'application/javascript',
  png: 'image/png',
  svg: 'image/svg+xml',
  txt: 'text/plain',
};

type Entry = {
  url: api.UrlMatch;
  handler: api.RouteHandler;
  /** What the host must hold for this entry to see all that it matches. */
  glob: string;
  matches(url: string): boolean;
  timesLeft: number;
};

/** The route handlers of one page or context. The newest goes first. */
export class Router {
  #entries: Entry[] = [];
  readonly #running = new Set<{ done: Promise<unknown>; muted: boolean }>();

  add(context: BrowserContext, url: api.UrlMatch, handler: api.RouteHandler, times = Number.POSITIVE_INFINITY): void {
    if (typeof handler !== 'function') throw invalid('handler: expected a function');
    // A handler may ask for its request's response.
    subscribe('network');
    const glob = typeof url === 'string' ? absoluteGlob(url, context) : '**';
    this.#entries = [{ url, handler, glob, matches: urlTest(url, context), timesLeft: times }, ...this.#entries];
  }

  remove(url: api.UrlMatch, handler?: api.RouteHandler): void {
    const same = (other: api.UrlMatch) => other === url || (url instanceof RegExp && String(other) === String(url));
    this.#entries = this.#entries.filter((entry) => !same(entry.url) || (handler && entry.handler !== handler));
  }

  async clear(behavior = 'default'): Promise<void> {
    if (!['default', 'ignoreErrors', 'wait'].includes(behavior)) throw invalid(`there is no behavior "${behavior}"`);
    this.#entries = [];
    for (const call of [...this.#running]) {
      if (behavior === 'ignoreErrors') call.muted = true;
      if (behavior === 'wait') await Promise.allSettled([call.done]);
    }
  }

  globs(): string[] {
    return this.#entries.filter((entry) => entry.timesLeft > 0).map((entry) => entry.glob);
  }

  /** Offers a route to each matching handler in turn, and says whether one answered it. */
  async handle(route: Route): Promise<boolean> {
    for (const entry of this.#entries) {
      if (entry.timesLeft <= 0 || !entry.matches(route.request().url())) continue;
      entry.timesLeft -= 1;
      const call = { done: route.offer(entry.handler), muted: false };
      this.#running.add(call);
      try {
        if (await call.done) return true;
      } catch (error) {
        if (!call.muted) throw error;
      } finally {
        this.#running.delete(call);
      }
    }
    return false;
  }
}

/** A request that the host holds. */
export class Route implements api.Route {
  readonly #id: number;
  readonly #request: Request;
  readonly #context: BrowserContext | undefined;
  #answered = false;
  #decide: (answered: boolean) => void = () => {};

  constructor(id: number, request: Request, context: BrowserContext | undefined) {
    this.#id = id;
    this.#request = request;
    this.#context = context;
  }

  /** Calls a handler, and says whether it answered or fell back. It may do either after it returns. */
  async offer(handler: api.RouteHandler): Promise<boolean> {
    const { promise, resolve } = Promise.withResolvers<boolean>();
    this.#decide = resolve;
    await handler(this, this.#request);
    return promise;
  }

  #assertOpen(): void {
    if (this.#answered) throw invalid('the route is already handled');
  }

  /** An answer that is refused leaves the route open for another. */
  async #answer(start: () => Pending<void>, caller = new Error()): Promise<void> {
    this.#assertOpen();
    const answering = start();
    this.#answered = true;
    try {
      await settle(answering, caller).catch(recover(['closed'], undefined));
    } catch (error) {
      this.#answered = false;
      throw error;
    }
    this.#decide(true);
  }

  request(): Request {
    return this.#request;
  }

  async abort(errorCode?: string): Promise<void> {
    await this.#answer(() => abortRoute(this.#id, optionalString(errorCode, 'errorCode')));
  }

  async continue(given?: api.Overrides): Promise<void> {
    const overrides = { ...this.#request.overrides, ...given };
    const { headers, postData, ...rest } = overrides;
    const body = postData === undefined ? undefined : payload(postData).body;
    const changes = options({ ...rest, headers: headers && headerList(headers), body });
    await this.#answer(() => (changes.length === 0 ? continueRoute(this.#id) : rewriteRoute(this.#id, changes)));
    this.#request.overrides = overrides;
  }

  async fallback(given?: api.Overrides): Promise<void> {
    this.#assertOpen();
    this.#request.overrides = { ...this.#request.overrides, ...given };
    this.#decide(false);
  }

  async fetch({ url, postData, ...given }: api.Overrides = {}): Promise<api.APIResponse> {
    if (!this.#context) throw invalid("the request's context is gone");
    const request = this.#request;
    const original = { method: request.method(), headers: request.headers() };
    const data = postData ?? request.postDataBuffer() ?? undefined;
    return this.#context.request.fetch(url ?? request.url(), { ...original, ...given, data });
  }

  async fulfill(given: api.FulfillOptions = {}): Promise<void> {
    const caller = new Error();
    const { status, headers: ownHeaders, contentType, body: _, json, path, response, ...unknown } = given;
    refuseOptions(unknown);
    const body = await bodyOf(given);
    let headers = headerList(ownHeaders ?? response?.headers() ?? {});
    const type = contentType ?? (json !== undefined ? MEDIA_TYPES.json : path && mediaType(path));
    if (type) headers = withHeader(headers, 'content-type', type);
    // The body is no longer the one that these described.
    headers = withHeader(withHeader(headers, 'content-encoding'), 'content-length', String(body.length));
    const code = natural(status ?? response?.status() ?? 200, 'status', 999);
    await this.#answer(() => fulfillRoute(this.#id, code, headers, body), caller);
  }
}

function mediaType(path: string): string {
  return MEDIA_TYPES[path.slice(path.lastIndexOf('.') + 1).toLowerCase()] ?? 'application/octet-stream';
}

async function bodyOf({ body, json, path, response }: api.FulfillOptions): Promise<Uint8Array> {
  if (json !== undefined && body !== undefined) throw invalid('give only one of `body` and `json`');
  if (path !== undefined) return readFile(path);
  if (json !== undefined) return bytes(JSON.stringify(json), 'json');
  return bytes(body ?? (await response?.body()) ?? '', 'body');
}
