// The matchers for pages and responses.

import type { TextMatch, Timeout, UrlMatch } from 'tabwarden';
import { refuseOptions } from '../../api/arguments.ts';
import { APIResponse } from '../../api/fetch.ts';
import { Page } from '../../api/page.ts';
import { URL } from '../../runtime/url.ts';
import { type Context, type Matcher, misuse, verdict, words } from './matcher.ts';
import { retry, waited } from './retry.ts';
import { textTest } from './text.ts';

type Reading = { expected: unknown; read(): string | Promise<string>; test(text: string): boolean };

function pageOf(context: Context, received: unknown): Page {
  if (!(received instanceof Page)) throw misuse(context, 'a page', received);
  return received;
}

async function check(context: Context, given: Timeout, { expected, read, test }: Reading) {
  const { timeout = context.timeout, ...unknown } = given;
  refuseOptions(unknown);
  const { pass, received } = await retry(!context.isNot, { timeout }, async () => {
    const received = await read();
    return { pass: test(received), received };
  });
  return verdict(context, pass, { subject: 'page', expected, received, notes: [waited(timeout)] });
}

export const PAGE_MATCHERS: Record<string, Matcher> = {
  async toBeOK(received: unknown) {
    if (!(received instanceof APIResponse)) throw misuse(this, 'the response to a request of your own', received);
    const evidence = { expected: words('a status from 200 to 299'), received: received.status() };
    return verdict(this, received.ok(), { subject: 'response', ...evidence, notes: [`URL: ${received.url()}`] });
  },
  toHaveTitle(received: unknown, expected: TextMatch, given: Timeout = {}) {
    const page = pageOf(this, received);
    return check(this, given, { expected, read: () => page.title(), test: textTest(expected, { normalize: true }) });
  },
  toHaveURL(received: unknown, wanted: UrlMatch, { ignoreCase, ...given }: Timeout & { ignoreCase?: boolean } = {}) {
    const page = pageOf(this, received);
    const read = () => page.url();
    if (typeof wanted === 'function') {
      return check(this, given, { expected: wanted, read, test: (url) => wanted(new URL(url)) });
    }
    const base = page.context().baseURL() ?? undefined;
    const expected = typeof wanted === 'string' && URL.canParse(wanted, base) ? new URL(wanted, base).href : wanted;
    return check(this, given, { expected, read, test: textTest(expected, { ignoreCase }) });
  },
};
