// Spells selectors in the host's grammar. A script's text only ever appears quoted or as a RegExp, so it stays text.

import type { Exact, RoleOptions, TextMatch } from 'tabwarden';
import { refuseOptions, string } from './arguments.ts';
import { invalid } from './errors.ts';

const ROLE_STATES = ['checked', 'disabled', 'expanded', 'level', 'pressed', 'selected'];

let testIdAttribute: string | undefined;

export function setTestIdAttribute(name: string): void {
  if (!/^[a-z_][\w-]*$/i.test(name)) throw invalid(`${quote(name)} is not an attribute name`);
  testIdAttribute = name === 'data-testid' ? undefined : name;
}

/** Joins two selectors, either of which may be empty. */
export function chain(first: string, second: string): string {
  return first && second ? `${first} >> ${second}` : first || second;
}

/** A selector that the script wrote. An empty one would silently mean the whole document. */
export function written(selector: unknown): string {
  const text = string(selector, 'selector');
  if (!text.trim()) throw invalid('the selector is empty');
  return text;
}

export function quote(text: string): string {
  return JSON.stringify(text);
}

/** A part such as `label="Name"i`. */
export function byText(engine: string, text: TextMatch, { exact, ...unknown }: Exact = {}): string {
  refuseOptions(unknown);
  if (text instanceof RegExp) return `${engine}=${text}`;
  return `${engine}=${quote(string(text, 'text'))}${exact ? 's' : 'i'}`;
}

export function byTestId(id: TextMatch): string {
  if (!testIdAttribute) return byText('testid', id, { exact: true });
  if (id instanceof RegExp) throw invalid('getByTestId takes a RegExp only while the attribute is data-testid');
  const escaped = string(id, 'testId').replace(
    /[^\w-]/gu,
    (character) => `\\${character.codePointAt(0)?.toString(16)} `,
  );
  return `[${testIdAttribute}="${escaped}"]`;
}

export function byRole(role: string, { name, exact, includeHidden, ...states }: RoleOptions = {}): string {
  if (!/^[\w-]+$/.test(role)) throw invalid(`${quote(role)} is not a role`);
  let part = `role=${role}`;
  if (name instanceof RegExp) part += `[name=${name}]`;
  else if (name !== undefined && exact) part += `[name=${quote(string(name, 'name'))}]`;
  else if (name !== undefined) part += `[name*=${quote(string(name, 'name'))} i]`;
  for (const [state, value] of Object.entries(states)) {
    if (value === undefined) continue;
    if (!ROLE_STATES.includes(state)) refuseOptions({ [state]: value });
    if (!/^\w+$/.test(String(value))) throw invalid(`the option ${state} cannot be ${JSON.stringify(value)}`);
    part += `[${state}=${value}]`;
  }
  return includeHidden ? `${part}[include-hidden]` : part;
}
