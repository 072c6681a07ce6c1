// How the text that a page holds is compared with what a spec expects.

import type { TextMatch } from 'tabwarden';
import { show } from './matcher.ts';

export type Comparison = { ignoreCase?: boolean; substring?: boolean; normalize?: boolean };

export function normalized(text: string): string {
  return text
    .replace(/[\u200b\u00ad]/g, '')
    .trim()
    .replace(/\s+/g, ' ');
}

/** White space is normalized for strings only: a pattern sees the text as it is. */
export function textTest(expected: TextMatch, { ignoreCase, substring, normalize }: Comparison) {
  if (expected instanceof RegExp) {
    const flags = ignoreCase === undefined ? expected.flags : expected.flags.replace('i', '') + (ignoreCase ? 'i' : '');
    const pattern = new RegExp(expected.source, flags);
    return (text: string) => text.search(pattern) >= 0;
  }
  if (typeof expected !== 'string') throw new TypeError(`expected a string or a RegExp, but got ${show(expected)}`);
  const tidy = (text: string) => (normalize ? normalized(text) : text);
  const fold = (text: string) => (ignoreCase ? tidy(text).toLowerCase() : tidy(text));
  const wanted = fold(expected);
  return (text: string) => (substring ? fold(text).includes(wanted) : fold(text) === wanted);
}

/** Whether each test is passed by a later item than the one before. */
export function inOrder<Item>(items: Item[], tests: ((item: Item) => boolean)[]): boolean {
  let passed = 0;
  for (const item of items) if (tests[passed]?.(item)) passed++;
  return passed === tests.length;
}
