// The text that CSS adds with `content`.

import { styleOf } from '../dom.ts';
import { attribute, hasAttribute, matches, member, tagOf } from '../native.ts';
import { oncePerPass } from '../pass.ts';
import { isAmong } from '../strings.ts';
import { treesUnder } from '../tree.ts';

/** After this many elements in one pass, reading the style sheets is cheaper than resolving each pseudo-element. */
const MANY_ELEMENTS = 200;
/** With more selectors than this, it is not. */
const MANY_SELECTORS = 200;

const NOTHING = { before: '', after: '' };
const tally = oncePerPass((_: Document) => ({ elements: 0 }));

/** The text of the element's `::before` and `::after`. */
export const generatedAround = oncePerPass((element: Element): typeof NOTHING => {
  if (++tally(document).elements > MANY_ELEMENTS && !matches(element, generatingSelector(document))) return NOTHING;
  // The browser draws an option's label with a `::before` of its own.
  const isLabelled = isAmong(tagOf(element), 'optgroup option') && hasAttribute(element, 'label');
  return { before: isLabelled ? '' : pseudoText(element, '::before'), after: pseudoText(element, '::after') };
});

/** The alternative text of an element whose content CSS replaces, as in `content: url(logo.png) / "Acme"`. */
export const replacementOf = oncePerPass((element: Element): string | null => {
  const { content } = styleOf(element);
  const tokens = content.includes('/') ? tokenize(content) : [];
  return tokens.includes('/') ? textOf(element, tokens) : null;
});

function pseudoText(element: Element, pseudo: string): string {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  if (content === 'none' || style.display === 'none' || style.visibility === 'hidden') return '';
  const text = textOf(element, tokenize(content));
  if (text === null) return '';
  return style.display === 'inline' ? text : ` ${text} `;
}

const tokenize = (content: string): string[] => content.match(/"(?:[^"\\]|\\.)*"|attr\([\w-]+\)|[^\s"]+/gs) ?? [];

/** The text of a computed `content`, or its alternative after a slash. Null if it has a counter or an image. */
function textOf(element: Element, tokens: string[]): string | null {
  let text = '';
  for (const token of tokens.slice(tokens.indexOf('/') + 1)) {
    if (token.startsWith('"')) text += unescapeCss(token.slice(1, -1));
    else if (token.startsWith('attr(')) text += attribute(element, token.slice(5, -1)) ?? '';
    else return null;
  }
  return text;
}

const unescapeCss = (text: string) =>
  text.replace(/\\(?:([\da-f]{1,6}) ?|(.))/gis, (_, code?: string, literal = '') =>
    code ? String.fromCodePoint(Number.parseInt(code, 16)) : literal,
  );

/** A selector for at least every element that has generated content: `*`, unless the style sheets are plain. */
const generatingSelector = oncePerPass((page: Document): string => {
  if (treesUnder(page).length > 1) return '*';
  const selectors = [':not(*)'];
  const pending: (CSSStyleSheet | CSSRule)[] = [...member(page, 'styleSheets'), ...member(page, 'adoptedStyleSheets')];
  for (let item = pending.pop(); item; item = pending.pop()) {
    if (item instanceof CSSStyleRule && /::(before|after)/.test(item.selectorText)) {
      if (item.cssRules.length > 0 || !isUnscoped(item)) return '*';
      if (item.style.content || item.style.all) {
        selectors.push(item.selectorText.replace(/::(before|after)/g, ':is(*)'));
      }
    }
    const rules = rulesIn(item);
    if (!rules || selectors.length > MANY_SELECTORS) return '*';
    for (const rule of rules) pending.push(rule);
  }
  return `:is(${selectors.join()})`;
});

/** Whether a rule's selector means the same outside its sheet. */
function isUnscoped(rule: CSSStyleRule): boolean {
  for (let outer = rule.parentRule; outer; outer = outer.parentRule) {
    if (!(outer instanceof CSSConditionRule || outer instanceof CSSLayerBlockRule)) return false;
  }
  return !rule.selectorText.includes('|');
}

/** Null for a sheet of another origin, which cannot be read. */
function rulesIn(item: CSSStyleSheet | CSSRule): Iterable<CSSRule> | null {
  const holder = item instanceof CSSImportRule ? item.styleSheet : item;
  try {
    return holder && 'cssRules' in holder ? holder.cssRules : [];
  } catch {
    return null;
  }
}
