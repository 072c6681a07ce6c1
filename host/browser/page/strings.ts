/** Trims, makes each run of whitespace one space, and drops zero-width spaces and soft hyphens. */
export function fold(text: string): string {
  if (!/[^\S ]|[\u200b\u00ad]| {2}/.test(text)) return text.trim();
  return withoutInvisibles(text)
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .trim();
}

export const withoutInvisibles = (text: string): string => text.replace(/[\u200b\u00ad]/g, '');

/** Cuts a text to `limit` UTF-16 units, never inside a character. */
export function shorten(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

/** Whether `word` is one of the space-separated `words`. Unlike a set, such a list costs nothing to load. */
export function isAmong(word: string, words: string): boolean {
  let set = wordSets.get(words);
  if (!set) {
    set = new Set(words.split(/\s+/));
    wordSets.set(words, set);
  }
  return set.has(word);
}

const wordSets = new Map<string, Set<string>>();
