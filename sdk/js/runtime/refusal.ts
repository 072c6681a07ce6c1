// Members that are there only to say that they are not offered.

import { BrowserError } from './errors.ts';

/** The names in a list that white space parts. */
export function names(list: string): string[] {
  return list.trim().split(/\s+/);
}

export function refusal(member: string, alternative?: string): () => never {
  return () => {
    throw new BrowserError(`tabwarden does not offer ${member}${alternative ? `\n  ${alternative}` : ''}`, 'invalid');
  };
}

/** Gives `target` a method that throws for each name in `list`, with what `alternatives` says to do instead. */
export function refuse<Target extends object>(
  target: Target,
  owner: string,
  list: string,
  alternatives: Record<string, string> = {},
): Target {
  for (const name of names(list)) {
    const value = refusal(`${owner}.${name}`, alternatives[name]);
    Object.defineProperty(target, name, { value, writable: true, configurable: true });
  }
  return target;
}
