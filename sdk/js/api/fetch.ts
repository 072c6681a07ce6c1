// Requests that the script sends itself.

import { request as send } from 'tabwarden:browser/input@0.1.0';
import type { Fetched } from 'tabwarden:browser/types@0.1.0';
import { randomBytes } from 'tabwarden:browser/util@0.1.0';
import type * as api from 'tabwarden';
import { Buffer } from '../runtime/buffer.ts';
import { BrowserError } from '../runtime/errors.ts';
import { settle } from '../runtime/loop.ts';
import { options } from '../runtime/options.ts';
import { URLSearchParams } from '../runtime/url.ts';
import { bytes, string, withoutDefaults } from './arguments.ts';
import type { BrowserContext } from './context.ts';
import { invalid } from './errors.ts';
import { buffer } from './files.ts';
import { headerArray, headerList, headerObject, headerValue, payload } from './headers.ts';
import { isOk, Request } from './network.ts';

type Content = { body: Uint8Array; type: string };

export class APIRequestContext implements api.APIRequestContext {
  /** Whether its context was made for it alone, and so closes with it. */
  ownsContext = false;
  readonly #context: BrowserContext;

  constructor(context: BrowserContext) {
    this.#context = context;
  }

  get(url: string, given?: api.FetchOptions): Promise<APIResponse> {
    return this.fetch(url, { ...given, method: 'GET' });
  }

  post(url: string, given?: api.FetchOptions): Promise<APIResponse> {
    return this.fetch(url, { ...given, method: 'POST' });
  }

  put(url: string, given?: api.FetchOptions): Promise<APIResponse> {
    return this.fetch(url, { ...given, method: 'PUT' });
  }

  patch(url: string, given?: api.FetchOptions): Promise<APIResponse> {
    return this.fetch(url, { ...given, method: 'PATCH' });
  }

  delete(url: string, given?: api.FetchOptions): Promise<APIResponse> {
    return this.fetch(url, { ...given, method: 'DELETE' });
  }

  head(url: string, given?: api.FetchOptions): Promise<APIResponse> {
    return this.fetch(url, { ...given, method: 'HEAD' });
  }

  async fetch(target: string | api.Request, given: api.FetchOptions = {}): Promise<APIResponse> {
    const { stack } = new Error();
    const { params, data, form, multipart, failOnStatusCode, ...rest } = given;
    const original = target instanceof Request ? target : undefined;
    const url = withParams(original?.url() ?? string(target, 'url'), params);
    const headers = headerList(given.headers ?? original?.headers() ?? {});
    const content = contentOf({ data, form, multipart });
    if (content && headerValue(headers, 'content-type') === null) headers.push(['content-type', content.type]);
    const request = options({
      ...withoutDefaults(rest, { ignoreHTTPSErrors: false, maxRetries: 0 }),
      method: (given.method ?? original?.method())?.toUpperCase(),
      headers,
      body: content?.body ?? original?.postDataBuffer(),
      timeout: given.timeout ?? this.#context.timeouts.action,
    });
    const fetched = await settle(send(this.#context.id, url, request));
    if (failOnStatusCode && (fetched.status < 200 || fetched.status >= 400)) {
      const message = `${fetched.url} answered ${fetched.status} ${fetched.statusText}`;
      throw Object.assign(new BrowserError(message, 'network', 'completed'), { stack });
    }
    return new APIResponse(fetched);
  }

  storageState(given?: { path?: string }): Promise<api.StorageState> {
    return this.#context.storageState(given);
  }

  async dispose(): Promise<void> {
    if (this.ownsContext) await this.#context.close();
  }
}

function urlEncoded(fields: api.Fields | api.SearchParams): string {
  if (fields instanceof URLSearchParams) return fields.toString();
  const entries = Object.entries(fields).filter(([, value]) => value !== undefined);
  return new URLSearchParams(entries.map(([name, value]) => [name, String(value)])).toString();
}

function withParams(url: string, params: api.FetchOptions['params'] = ''): string {
  const query = typeof params === 'string' ? params.replace(/^\?/, '') : urlEncoded(params);
  if (!query) return url;
  const [address] = url.split('#');
  return `${address}${address.includes('?') ? '&' : '?'}${query}`;
}

function contentOf({ data, form, multipart }: api.FetchOptions): Content | undefined {
  if ([data, form, multipart].filter((given) => given !== undefined).length > 1) {
    throw invalid('give only one of `data`, `form` and `multipart`');
  }
  if (form) return { body: Buffer.from(urlEncoded(form)), type: 'application/x-www-form-urlencoded' };
  if (multipart) return multipartContent(multipart);
  return data === undefined ? undefined : payload(data);
}

function multipartContent(fields: api.Fields<api.FilePayload>): Content {
  const boundary = `tabwarden-${buffer(randomBytes(16)).toString('hex')}`;
  const inHeader = (text: string) => text.replace(/["\r\n]/g, encodeURIComponent);
  const parts = Object.entries(fields).flatMap(([name, value]) => {
    if (value === undefined) return [];
    const head = `--${boundary}\r\nContent-Disposition: form-data; name="${inHeader(name)}"`;
    if (typeof value !== 'object') return [`${head}\r\n\r\n${value}\r\n`];
    const file = inHeader(string(value.name, 'name'));
    const type = inHeader(string(value.mimeType, 'mimeType'));
    return [`${head}; filename="${file}"\r\nContent-Type: ${type}\r\n\r\n`, value.buffer, '\r\n'];
  });
  const body = Buffer.concat([...parts, `--${boundary}--\r\n`].map((part) => bytes(part, 'buffer')));
  return { body, type: `multipart/form-data; boundary=${boundary}` };
}

export class APIResponse implements api.APIResponse {
  readonly #fetched: Fetched;

  constructor(fetched: Fetched) {
    this.#fetched = fetched;
  }

  url(): string {
    return this.#fetched.url;
  }

  status(): number {
    return this.#fetched.status;
  }

  statusText(): string {
    return this.#fetched.statusText;
  }

  ok(): boolean {
    return isOk(this.#fetched.status);
  }

  headers(): api.Headers {
    return headerObject(this.#fetched.headers);
  }

  headersArray(): { name: string; value: string }[] {
    return headerArray(this.#fetched.headers);
  }

  async body(): Promise<Buffer> {
    return buffer(this.#fetched.body);
  }

  async text(): Promise<string> {
    return (await this.body()).toString();
  }

  async json(): Promise<unknown> {
    return JSON.parse(await this.text());
  }

  /** The body goes with this object, so there is nothing to free. */
  async dispose(): Promise<void> {}
}
