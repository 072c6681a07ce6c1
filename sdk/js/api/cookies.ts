import * as host from 'tabwarden:browser/cookies@0.1.0';
import type { Cookie } from 'tabwarden:browser/types@0.1.0';
import type * as api from 'tabwarden';
import { Buffer } from '../runtime/buffer.ts';
import { settle } from '../runtime/loop.ts';
import { options } from '../runtime/options.ts';
import { boolean, list, number, optionalString, refuseOptions, string, withoutDefaults } from './arguments.ts';
import { invalid } from './errors.ts';
import { keep, readFile } from './files.ts';

export type Filter = { name?: api.TextMatch; domain?: api.TextMatch; path?: api.TextMatch };

export async function cookies(context: number, urls: string | readonly string[]): Promise<api.Cookie[]> {
  const wanted = list(urls).map((url) => string(url, 'url'));
  return (await settle(host.getCookies(context, wanted))).map(fromHost);
}

function fromHost({
  name,
  value,
  domain,
  path,
  expires,
  httpOnly,
  secure,
  sameSite,
  partitionKey,
}: Cookie): api.Cookie {
  const lifetime = { expires: expires ?? -1 };
  const access = { httpOnly, secure, sameSite: (sameSite ?? 'Lax') as api.Cookie['sameSite'] };
  return { name, value, domain, path, ...lifetime, ...access, ...(partitionKey !== null && { partitionKey }) };
}

export async function addCookies(context: number, added: readonly api.NewCookie[]): Promise<void> {
  if (!Array.isArray(added)) throw invalid('cookies: expected an array');
  await settle(host.addCookies(context, added.map(toHost)));
}

function toHost(cookie: api.NewCookie): Cookie {
  return {
    name: string(cookie.name, 'name'),
    value: string(cookie.value, 'value'),
    url: optionalString(cookie.url, 'url'),
    domain: string(cookie.domain ?? '', 'domain'),
    path: string(cookie.path ?? '', 'path'),
    expires: cookie.expires === undefined ? null : number(cookie.expires, 'expires'),
    httpOnly: boolean(cookie.httpOnly ?? false, 'httpOnly'),
    secure: boolean(cookie.secure ?? false, 'secure'),
    sameSite: optionalString(cookie.sameSite, 'sameSite'),
    partitionKey: optionalString(cookie.partitionKey, 'partitionKey'),
  };
}

export async function clearCookies(context: number, filter: Filter): Promise<void> {
  const clear = (exact: Filter) => settle(host.clearCookies(context, options(exact)));
  if (!Object.values(filter).some((wanted) => wanted instanceof RegExp)) return clear(filter);

  const { name, domain, path, ...unknown } = filter;
  refuseOptions(unknown);
  const fits = (text: string, wanted: api.TextMatch = text) =>
    wanted instanceof RegExp ? text.search(wanted) >= 0 : text === wanted;
  for (const cookie of await cookies(context, [])) {
    if (fits(cookie.name, name) && fits(cookie.domain, domain) && fits(cookie.path, path)) {
      await clear({ name: cookie.name, domain: cookie.domain, path: cookie.path });
    }
  }
}

export async function storageState(context: number, { path, ...unknown }: { path?: string }) {
  refuseOptions(withoutDefaults(unknown, { indexedDB: false }));
  const reading = settle(host.storageState(context));
  const formatted = reading.then((json) => Buffer.from(JSON.stringify(JSON.parse(json), null, 2)));
  return JSON.parse((await keep(formatted, path)).toString()) as api.StorageState;
}

/** The JSON of a state that is given as itself or as a file. */
export async function stateJson(state: string | api.StorageState): Promise<string> {
  return typeof state === 'string' ? (await readFile(state)).toString().replace(/^\ufeff/, '') : JSON.stringify(state);
}
