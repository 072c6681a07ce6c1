// The requests that pages make, and their responses.

import { responseBody } from 'tabwarden:browser/read@0.1.0';
import type * as host from 'tabwarden:browser/types@0.1.0';
import type * as api from 'tabwarden';
import type { Buffer } from '../runtime/buffer.ts';
import { BrowserError } from '../runtime/errors.ts';
import { settle } from '../runtime/loop.ts';
import { options } from '../runtime/options.ts';
import { URLSearchParams } from '../runtime/url.ts';
import { buffer } from './files.ts';
import type { Frame } from './frame.ts';
import { headerArray, headerList, headerObject, headerValue, headerValues, payload } from './headers.ts';
import { pages } from './registry.ts';
import { nextEvent } from './waits.ts';

/** How many ended requests are remembered, for the redirects and replies that still name them. */
const REMEMBERED = 200;

const requests = new Map<number, Request>();
const ended: number[] = [];

/** The one object for a request of the host's. */
export function requestFor(record: host.Request): Request {
  const request = requests.get(record.id) ?? new Request(record);
  requests.set(record.id, request);
  return request;
}

export function responseFor(record: host.Response): Response {
  const request = requestFor(record.request);
  // The headers that the browser adds as it sends, such as `Cookie`, are known by now.
  request.record = record.request;
  request.answer ??= new Response(request, record);
  return request.answer;
}

export function endRequest(id: number, failure: string | null): Request | undefined {
  const request = requests.get(id);
  if (!request) return undefined;
  request.ending = { failure };
  if (ended.push(id) > REMEMBERED) requests.delete(ended.shift() as number);
  return request;
}

abstract class Message implements api.Message {
  abstract url(): string;
  abstract frame(): Frame;
  protected abstract rawHeaders(): host.Headers;

  headers(): api.Headers {
    return headerObject(this.rawHeaders());
  }

  async allHeaders(): Promise<api.Headers> {
    return this.headers();
  }

  async headersArray(): Promise<{ name: string; value: string }[]> {
    return headerArray(this.rawHeaders());
  }

  async headerValue(name: string): Promise<string | null> {
    return headerValue(this.rawHeaders(), name);
  }
}

export class Request extends Message implements api.Request {
  record: host.Request;
  /** What route handlers have changed. */
  overrides: api.Overrides = {};
  answer: Response | undefined;
  ending: { failure: string | null } | undefined;
  readonly #from: Request | undefined;
  #to: Request | undefined;

  constructor(record: host.Request) {
    super();
    this.record = record;
    this.#from = record.redirectedFrom === null ? undefined : requests.get(record.redirectedFrom);
    if (this.#from) this.#from.#to = this;
  }

  protected rawHeaders(): host.Headers {
    return this.overrides.headers ? headerList(this.overrides.headers) : this.record.headers;
  }

  url(): string {
    return this.overrides.url ?? this.record.url;
  }

  method(): string {
    return this.overrides.method ?? this.record.method;
  }

  resourceType(): string {
    return this.record.resourceType;
  }

  isNavigationRequest(): boolean {
    return this.record.resourceType === 'document';
  }

  frame(): Frame {
    const frame = pages.get(this.record.tab)?.tree.find(this.record.frame);
    if (!frame) throw new BrowserError("the request's frame is gone, or is not there yet", 'closed');
    return frame;
  }

  postDataBuffer(): Buffer | null {
    const body = this.overrides.postData === undefined ? this.record.body : payload(this.overrides.postData).body;
    return body && buffer(body);
  }

  postData(): string | null {
    return this.postDataBuffer()?.toString() ?? null;
  }

  postDataJSON(): unknown {
    const text = this.postData();
    if (!text) return null;
    const isForm = this.headers()['content-type']?.startsWith('application/x-www-form-urlencoded');
    return isForm ? Object.fromEntries(new URLSearchParams(text)) : JSON.parse(text);
  }

  redirectedFrom(): Request | null {
    return this.#from ?? null;
  }

  redirectedTo(): Request | null {
    return this.#to ?? null;
  }

  async response(): Promise<Response | null> {
    const page = pages.get(this.record.tab);
    if (page && !this.answer && !this.ending) {
      await nextEvent<api.PageEvents, 'response' | 'requestfailed'>(page, ['response', 'requestfailed'], {
        what: `the response of ${this.url()}`,
        timeout: 0,
        predicate: () => Boolean(this.answer ?? this.ending),
      });
    }
    return this.answer ?? null;
  }

  failure(): { errorText: string } | null {
    return this.ending?.failure ? { errorText: this.ending.failure } : null;
  }
}

export function isOk(status: number): boolean {
  return status === 0 || (status >= 200 && status < 300);
}

export class Response extends Message implements api.Response {
  readonly #request: Request;
  readonly #record: host.Response;
  #body: Promise<Buffer> | undefined;

  constructor(request: Request, record: host.Response) {
    super();
    this.#request = request;
    this.#record = record;
  }

  protected rawHeaders(): host.Headers {
    return this.#record.headers;
  }

  url(): string {
    return this.#request.url();
  }

  frame(): Frame {
    return this.#request.frame();
  }

  request(): Request {
    return this.#request;
  }

  status(): number {
    return this.#record.status;
  }

  statusText(): string {
    return this.#record.statusText;
  }

  ok(): boolean {
    return isOk(this.#record.status);
  }

  async headerValues(name: string): Promise<string[]> {
    return headerValues(this.#record.headers, name);
  }

  body(): Promise<Buffer> {
    this.#body ??= settle(responseBody(this.#record.request.id, options({ timeout: 0 }))).then(buffer);
    return this.#body;
  }

  async text(): Promise<string> {
    return (await this.body()).toString();
  }

  async json(): Promise<unknown> {
    return JSON.parse(await this.text());
  }

  /** The host hands a body over once it has all come, so asking for it is the way to wait. */
  async finished(): Promise<Error | null> {
    if (!this.#request.ending) await this.body().catch(() => {});
    const failure = this.#request.failure();
    return failure && new Error(failure.errorText);
  }
}
