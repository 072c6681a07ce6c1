// The compact outline of what is visible, with a ref on everything that takes input. `docs/reading.md` has the format.

import { tagOf } from './native.ts';
import { entryFor, isUsable } from './outline/element.ts';
import { alone, type Entry, finish, type Part, verbatim, write } from './outline/entry.ts';
import { hintFor } from './outline/marks.ts';
import { inOnePass } from './pass.ts';
import { fold, shorten } from './strings.ts';
import { visibleText } from './text.ts';
import { contentOf, type Root, type Visit } from './tree.ts';
import { isBlock, isInlineBox, type Reader, readVisible } from './visible.ts';

/** It stops early once it has more than `enough` characters to write. */
export function snapshot(root: Root, interactiveOnly: boolean, enough: number): string {
  return inOnePass(() => {
    // The same words may be met twice, as a name and as text, and are written once.
    const outline = new Outline(interactiveOnly ? Infinity : enough * 2);
    readVisible(contentOf(root), outline);
    return write(interactiveOnly ? outline.interactive() : outline.whole());
  });
}

class Outline implements Reader {
  /** The entry that is being filled. */
  #open: Entry = { ...verbatim('page', ''), holdsValue: false };
  /** The text since the last line ended. */
  #text = '';
  #isPreformatted = false;
  readonly #interactive = new Map<Entry, Element>();
  /** How many more characters of names and text to take in. */
  #room: number;

  constructor(room: number) {
    this.#room = room;
  }

  text(text: string, isPreformatted: boolean): void {
    this.#text += text;
    this.#isPreformatted ||= isPreformatted;
  }

  element(element: Element): Visit {
    if (this.#room < 0) return false;
    const tag = tagOf(element);
    if (tag === 'input' && !isUsable(element)) return false;
    const entry = entryFor(element);
    if (entry) return this.#enter(entry, element);
    if (isBlock(element) || tag === 'br' || tag === 'label') {
      this.#endLine();
      return () => this.#endLine();
    }
    if (!isInlineBox(element)) return true;
    this.#text += ' ';
    return () => this.text(' ', false);
  }

  whole(): Part[] {
    this.#endLine();
    const page = this.#open;
    finish(page);
    // A page of one line has taken that for its name.
    return page.name ? [page.name] : page.children;
  }

  interactive(): Part[] {
    const summaryOf = (element: Element) => shorten(fold(visibleText(element)), 100);
    return Array.from(this.#interactive, ([entry, element]) => alone(entry, () => summaryOf(element)));
  }

  #enter(entry: Entry, element: Element): Visit {
    this.#endLine();
    const outer = this.#open;
    this.#open = entry;
    this.#room -= entry.name.length + entry.marks.length;
    if (entry.hasRef || entry.role === 'iframe') this.#interactive.set(entry, element);
    return () => {
      this.#endLine();
      this.#open = outer;
      if (entry.hasRef && !entry.name && entry.children.length === 0) entry.marks = hintFor(element) + entry.marks;
      for (const part of finish(entry)) outer.children.push(part);
    };
  }

  #endLine(): void {
    if (this.#text.trim()) {
      const lines = this.#isPreformatted
        ? this.#text
            .trimEnd()
            .replace(/^\s*\n/, '')
            .split('\n')
        : [fold(this.#text)];
      for (const line of lines) {
        this.#open.children.push(line.trimEnd());
        this.#room -= line.trim().length;
      }
    }
    this.#text = '';
    this.#isPreformatted = false;
  }
}
