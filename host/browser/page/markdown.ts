// What is visible, as GitHub-flavoured Markdown.

import { nameOf } from './aria/name.ts';
import { roleOf } from './aria/role.ts';
import { stateOf } from './aria/state.ts';
import { isVisible } from './dom.ts';
import { enteredTextOf, isToggle } from './fields.ts';
import { gridOf, isTable, textsOf } from './grid.ts';
import { escapeText, fenceFor, Writer } from './markdown/writer.ts';
import { attribute, member, tagOf } from './native.ts';
import { inOnePass } from './pass.ts';
import { framePlaceholder, harmless } from './placeholders.ts';
import { isAmong } from './strings.ts';
import { visibleText } from './text.ts';
import { contentOf, type Root, selectRendered, type Visit } from './tree.ts';
import { isBlock, isFrame, isInlineBox, type Reader, readVisible } from './visible.ts';

/** A table that holds one of these lays out a page, or at least cannot be written one row to a line. */
const TOO_MUCH_FOR_A_CELL = 'frame, iframe, pre, table, [role~=grid i], [role~=table i], [role~=treegrid i]';

export function markdown(root: Root): string {
  return inOnePass(() => linesOf(contentOf(root)).join('\n'));
}

function linesOf(root: Element): string[] {
  const converter = new Converter();
  readVisible(root, converter);
  return converter.writer.finish();
}

class Converter implements Reader {
  readonly writer = new Writer();
  /** For each list that is open, the number of its next item, or null if it has bullets. */
  readonly #lists: ({ next: number; step: number } | null)[] = [];

  text(text: string, isPreformatted: boolean): void {
    (isPreformatted ? text.split('\n') : [text]).forEach((line, index) => {
      if (index > 0) this.writer.endLine();
      this.writer.text(line);
    });
  }

  element(element: Element): Visit {
    const { writer } = this;
    const tag = tagOf(element);
    const isListPart = isAmong(tag, 'dd dt li td th') || (this.#lists.length > 0 && tag !== 'p');
    const separate = () => {
      if (tag === 'br' || (isListPart && isBlock(element))) writer.endLine();
      else if (isBlock(element)) writer.endParagraph();
      else if (isInlineBox(element)) writer.text(' ');
    };
    separate();
    const visit = this.#convert(element, tag);
    if (!visit) {
      separate();
      return false;
    }
    return () => {
      if (visit !== true) visit();
      separate();
    };
  }

  #convert(element: Element, tag: string): Visit {
    const { writer } = this;
    const role = roleOf(element);
    if (role === 'heading') return writer.heading(Number(stateOf(element, 'level')) || 2);
    if (role === 'list') return this.#list(element);
    if (role === 'listitem') return this.#item(element);
    if (role === 'blockquote') return writer.indent('> ', '> ');
    if (isAmong(tag, 'b strong')) return writer.span('**', '**');
    if (isAmong(tag, 'em i')) return writer.span('*', '*');
    if (isAmong(tag, 'del s strike')) return writer.span('~~', '~~');
    if (tag === 'a') return this.#link(element);
    return !this.#writeWhole(element, tag);
  }

  /** Writes an element whose children are not to be walked, if this is one. */
  #writeWhole(element: Element, tag: string): boolean {
    const { writer } = this;
    if (isFrame(element)) {
      if (isVisible(element)) writer.bareLine(framePlaceholder(element));
    } else if (tag === 'hr') writer.block(['---']);
    else if (tag === 'pre' && !holds(element, 'frame, iframe')) writer.block(codeBlockOf(element));
    else if (tag === 'code' && !holds(element, 'a[href], br, div, frame, iframe, pre')) this.#code(element);
    else if (tag === 'img') this.#image(element);
    else if (isToggle(element)) writer.inline(enteredTextOf(element) ?? '');
    else if (isAmong(tag, 'input select textarea')) writer.text(enteredTextOf(element) ?? '');
    else if (isTable(element) && !holds(element, TOO_MUCH_FOR_A_CELL)) return this.#table(element);
    else return false;
    return true;
  }

  #list(list: Element): Visit {
    const isReversed = list instanceof HTMLOListElement && list.reversed;
    const start = Number.parseInt(attribute(list, 'start') ?? '', 10);
    const next = start >= 0 ? start : isReversed ? list.childElementCount : 1;
    this.#lists.push(tagOf(list) === 'ol' ? { next, step: isReversed ? -1 : 1 } : null);
    return () => this.#lists.pop();
  }

  #item(item: Element): Visit {
    const list = this.#lists.at(-1);
    if (!list) return this.writer.indent('- ', '  ');
    const number = (item instanceof HTMLLIElement && item.value) || list.next;
    list.next = number + list.step;
    const marker = `${number}. `;
    return this.writer.indent(marker, ' '.repeat(marker.length));
  }

  #link(link: Element): Visit {
    const url = urlOf(attribute(link, 'href'));
    if (!url) return true;
    const end = this.writer.span('[', `](${url})`);
    const written = this.writer.pieces;
    return () => {
      if (this.writer.pieces === written) this.writer.text(nameOf(link));
      end();
    };
  }

  #image(image: Element): void {
    const name = nameOf(image);
    const url = name && urlOf((image as HTMLImageElement).currentSrc || attribute(image, 'src'));
    if (url) this.writer.inline(`![${escapeText(name)}](${url})`);
    else this.writer.text(name);
  }

  #code(element: Element): void {
    const code = harmless(visibleText(element)).trim();
    if (code.includes('\n')) this.writer.block(codeBlockOf(element));
    else if (code) {
      const fence = fenceFor(code, 1);
      this.writer.inline(fence.length > 1 ? `${fence} ${code} ${fence}` : fence + code + fence);
    }
  }

  /** Writes a table, unless it has no two columns to keep apart. */
  #table(table: Element): boolean {
    const grid = gridOf(table);
    const width = grid.rows[0]?.length ?? 0;
    if (width < 2) return false;
    const cellOf = (cell: Element) => linesOf(cell).filter(Boolean).join('<br>').replaceAll('|', '\\|');
    const { headers, rows } = textsOf(grid, cellOf);
    const top = [headers.length > 0 ? headers : Array(width).fill(''), Array(width).fill('---')];
    if (grid.caption) this.writer.block(linesOf(grid.caption));
    this.writer.block([...top, ...rows].map((cells) => `| ${cells.join(' | ')} |`));
    return true;
  }
}

const holds = (element: Element, css: string) => selectRendered(element, css).some((found) => found !== element);

function codeBlockOf(element: Element): string[] {
  const code = harmless(visibleText(element)).trimEnd();
  const classes = selectRendered(element, 'pre, code').map((part) => attribute(part, 'class'));
  const language = /\blang(?:uage)?-([\w+#-]+)/.exec(classes.join(' '))?.[1] ?? '';
  const fence = fenceFor(code, 3);
  return code ? [fence + language, ...code.split('\n'), fence] : [];
}

/** An absolute address that is safe between parentheses. Code and inline data are no addresses. */
function urlOf(reference: string | null): string | undefined {
  const url = reference === null ? null : URL.parse(reference, member(document, 'baseURI'));
  if (!url || isAmong(url.protocol, 'blob: data: javascript: vbscript:')) return undefined;
  return url.href.replace(/[ ()<>\\`]/g, (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`);
}
