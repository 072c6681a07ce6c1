// Names an element for a person.

import { nameOf } from './aria/name.ts';
import { isPresentational, roleOf } from './aria/role.ts';
import { isPassword } from './fields.ts';
import { attribute, matches, member, tagOf, textContentOf } from './native.ts';
import { fold, shorten } from './strings.ts';

const TELLING_ATTRIBUTES = 'id class role type name aria-label data-testid placeholder alt title href value';
const MAX_ATTRIBUTES = 4;

/** Page text on one short line, with nothing that could steer a terminal or turn the line around. */
function brief(text: string, limit: number): string {
  return shorten(fold(text).replace(/[\p{Cc}\p{Bidi_Control}]/gu, ''), limit).toWellFormed();
}

function textIn(element: Element): string {
  const text = element instanceof HTMLElement ? member(element, 'innerText') : textContentOf(element);
  return text ?? '';
}

/** The element in short, such as `<div class="cookie-banner">We use…</div>`. */
export function markup(element: Element): string {
  const attributes = TELLING_ATTRIBUTES.split(' ').flatMap((name) => {
    const value = name === 'value' && isPassword(element) ? null : attribute(element, name);
    return value ? [` ${name}="${brief(value, 50).replaceAll('"', '&quot;')}"`] : [];
  });
  const tag = brief(tagOf(element), 50);
  const start = `<${tag}${attributes.slice(0, MAX_ATTRIBUTES).join('')}>`;
  if (matches(element, 'area, br, embed, hr, img, input')) return start;
  return `${start}${brief(textIn(element), 50).replaceAll('<', '&lt;')}</${tag}>`;
}

/** The element as a person would call it, such as `button "Pay $40"`. */
export function inWords(element: Element): string {
  const role = roleOf(element);
  const kind = role && !isPresentational(role) ? role : brief(tagOf(element), 50);
  const name = brief(nameOf(element), 80);
  const text = brief(textIn(element), 80);
  if (!name) return text ? `${kind} ${JSON.stringify(text)}` : kind;
  // A page can name a button one thing and show another, and whoever approves a click should see both.
  const differs = text && matches(element, 'a, button, [role]') && !name.toLowerCase().includes(text.toLowerCase());
  return `${kind} ${JSON.stringify(name)}${differs ? ` (showing ${JSON.stringify(text)})` : ''}`;
}
