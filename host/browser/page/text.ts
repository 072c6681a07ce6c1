// The page as plain text, and its links.

import { displayOf, styleOf } from './dom.ts';
import { attribute, isRendered, member, tagOf, textContentOf } from './native.ts';
import { inOnePass } from './pass.ts';
import { fold } from './strings.ts';
import { contentOf, holdersOf, type Root, selectRendered, type Visit } from './tree.ts';
import { isBlock, readVisible } from './visible.ts';

export interface Link {
  text: string;
  href: string;
}

/** The browser's `innerText`, extended to shadow roots, which that leaves out. Empty for a hidden element. */
export function visibleText(root: Root): string {
  return inOnePass(() => {
    const element = contentOf(root);
    return (nativeTextOf(element) ?? composedTextOf(element)).toWellFormed();
  });
}

export function links(root: Root): Link[] {
  return inOnePass(() =>
    selectRendered(contentOf(root), 'a[href]').map((link) => {
      const href = attribute(link, 'href') ?? '';
      const text = isRendered(link) ? visibleText(link) : fold(textContentOf(link) ?? '').toWellFormed();
      return { text: text.trim(), href: URL.parse(href, link.baseURI)?.href ?? href.toWellFormed() };
    }),
  );
}

/** `innerText`, where that is the whole truth. */
function nativeTextOf(element: Element): string | undefined {
  return isRendered(element) && !holdersOf('slot').has(element)
    ? member(element as HTMLElement, 'innerText')
    : undefined;
}

function composedTextOf(root: Element): string {
  const pieces: string[] = [];
  /** What must come between the last piece and the next: a space, tabs or line breaks. */
  let gap = '';
  let casing = '';
  const write = (text: string) => {
    if (!text) return;
    const previous = pieces.at(-1);
    pieces.push(previous === undefined || (gap === ' ' && previous.endsWith('\n')) ? text : gap + text);
    gap = '';
  };
  const breakLines = (breaks: string) => {
    if (!gap.startsWith(breaks)) gap = breaks || gap;
  };

  const element = (element: Element): Visit => {
    const tag = tagOf(element);
    if (tag === 'br') {
      gap = gap === ' ' ? '' : gap;
      write('\n');
      return false;
    }
    const isCell = displayOf(element) === 'table-cell';
    const breaks = tag === 'p' ? '\n\n' : (isBlock(element) && !isCell) || tag === 'select' ? '\n' : '';
    const outerCasing = casing;
    const leave = () => {
      casing = outerCasing;
      if (isCell) gap = gap.startsWith('\t') ? `${gap}\t` : '\t';
      else breakLines(breaks);
    };
    breakLines(breaks);
    const native = breaks || isCell ? nativeTextOf(element) : undefined;
    if (native === undefined) {
      casing = styleOf(element).textTransform;
      return leave;
    }
    write(native);
    leave();
    return false;
  };
  const text = (raw: string, isPreformatted: boolean) => {
    const cased = casing === 'uppercase' ? raw.toUpperCase() : casing === 'lowercase' ? raw.toLowerCase() : raw;
    if (isPreformatted) return write(cased);
    if (cased.startsWith(' ')) gap ||= ' ';
    write(cased.replace(/^ | $/g, ''));
    if (cased.endsWith(' ')) gap ||= ' ';
  };
  readVisible(root, { element, text });
  return pieces.join('');
}
