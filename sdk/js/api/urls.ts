import { globMatches } from 'tabwarden:browser/util@0.1.0';
import type { UrlMatch } from 'tabwarden';
import { fromHost } from '../runtime/errors.ts';
import { URL } from '../runtime/url.ts';
import { string } from './arguments.ts';
import type { BrowserContext } from './context.ts';

/** Resolves a glob such as `/cart/*` against the context's base URL. */
export function absoluteGlob(glob: string, context: BrowserContext): string {
  const base = /^(\*|[^/]*:)/.test(string(glob, 'url')) ? null : context.baseURL();
  return base ? new URL(glob, base).href.replaceAll('%7B', '{').replaceAll('%7D', '}') : glob;
}

export function urlTest(match: UrlMatch, context: BrowserContext): (url: string) => boolean {
  // `search` keeps no state between calls, as `test` does for a global RegExp.
  if (match instanceof RegExp) return (url) => url.search(match) >= 0;
  if (typeof match === 'function') return (url) => URL.canParse(url) && match(new URL(url));
  const glob = absoluteGlob(match, context);
  try {
    globMatches(glob, '');
  } catch (thrown) {
    throw fromHost(thrown);
  }
  return (url) => globMatches(glob, url);
}

/** Names a pattern in a message. */
export function describeMatch(match: unknown): string {
  return typeof match === 'function' ? 'the predicate' : String(match);
}
