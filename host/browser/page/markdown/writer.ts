// Writes Markdown. Syntax appears only once there is text for it, so nothing is left empty or unbalanced.

import { harmless } from '../placeholders.ts';

/** Quotes and lists deeper than this are indented no further, so that the output grows no faster than the page. */
const MAX_NESTING = 16;

/** What goes before each line of a quote or list item. */
interface Margin {
  next: string;
  readonly rest: string;
}

/** Inline syntax, such as `**`. It is opened again on each line that it reaches. */
interface Span {
  readonly start: string;
  readonly end: string;
  isOpen: boolean;
}

/** Keeps page text from being read as Markdown or HTML. */
export function escapeText(text: string): string {
  return harmless(text).replace(
    /[\\`*[\]]|<(?=\S|$)|&(?=#?\w+;)|~(?=~)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu,
    '\\$&',
  );
}

/** Backticks, at least `least` of them, that nothing in `code` can close. */
export function fenceFor(code: string, least: number): string {
  return '`'.repeat((code.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), least));
}

export class Writer {
  /** How many pieces of inline content there have been. */
  pieces = 0;
  readonly #lines: string[] = [];
  readonly #margins: Margin[] = [];
  readonly #spans: Span[] = [];
  /** The pieces of the line that is being written. */
  #line: string[] = [];
  #isInHeading = false;
  #needsSpace = false;
  /** The blank line that is due before the next one, if any. */
  #blankLine: string | undefined;

  /** Adds page text, whose whitespace is collapsed. */
  text(text: string): void {
    const words = text.trim();
    this.#needsSpace ||= /^\s/.test(text);
    if (words) this.inline(escapeText(words.replace(/\s+/g, ' ')));
    this.#needsSpace ||= /\s$/.test(text);
  }

  /** Adds inline Markdown. */
  inline(markdown: string): void {
    if (this.#needsSpace && this.#line.length > 0) this.#line.push(' ');
    this.#needsSpace = false;
    for (const span of this.#spans) {
      if (!span.isOpen) this.#append(span.start);
      span.isOpen = true;
    }
    this.#append(markdown);
    this.pieces++;
  }

  /** Starts inline syntax, and gives what ends it. */
  span(start: string, end: string): () => void {
    if (this.#spans.some((span) => span.start === start)) return () => {};
    const span = { start, end, isOpen: false };
    this.#spans.push(span);
    return () => {
      if (this.#spans.pop()?.isOpen) this.#line.push(end);
    };
  }

  /** Starts a heading, and gives what ends it. */
  heading(level: number): () => void {
    this.endParagraph();
    this.#isInHeading = true;
    return () => {
      this.#isInHeading = false;
      this.#flush(level);
      this.endParagraph();
    };
  }

  /** Starts a quote or list item, and gives what ends it. */
  indent(first: string, rest: string): () => void {
    this.endLine();
    const isShown = this.#margins.length < MAX_NESTING;
    if (isShown) this.#margins.push({ next: first, rest });
    return () => {
      this.endLine();
      if (isShown) this.#margins.pop();
      if (this.#blankLine !== undefined) this.#blankLine = this.#restMargin().trimEnd();
    };
  }

  /** Adds lines of Markdown as a block of their own. */
  block(lines: string[]): void {
    this.endParagraph();
    for (const line of lines) this.#push(line);
    this.endParagraph();
  }

  /** Adds a line that only spaces may come before. */
  bareLine(line: string): void {
    this.endParagraph();
    if (this.#lines.length > 0) this.#lines.push('');
    this.#lines.push(' '.repeat(this.#restMargin().length) + line);
    this.#blankLine = '';
  }

  endLine(): void {
    if (this.#isInHeading) this.#needsSpace = true;
    else this.#flush(0);
  }

  endParagraph(): void {
    this.endLine();
    const isAtItemStart = this.#margins.some((margin) => margin.next !== margin.rest);
    if (!this.#isInHeading && !isAtItemStart && this.#lines.length > 0)
      this.#blankLine ??= this.#restMargin().trimEnd();
  }

  finish(): string[] {
    this.endLine();
    return this.#lines;
  }

  #append(markdown: string): void {
    // A `!` that the page wrote would turn the link after it into an image.
    if (markdown.startsWith('[') && this.#line.at(-1)?.endsWith('!'))
      this.#line.push(`${this.#line.pop()?.slice(0, -1)}\\!`);
    this.#line.push(markdown);
  }

  #restMargin(): string {
    return this.#margins.map((margin) => margin.rest).join('');
  }

  #flush(headingLevel: number): void {
    if (this.#line.length === 0) return;
    for (const span of this.#spans.toReversed()) {
      if (span.isOpen) this.#line.push(span.end);
      span.isOpen = false;
    }
    const content = this.#line.join('');
    const line = content.replace(/^(?:[#>|=]|[-+](?![\p{L}\p{N}]))/u, '\\$&').replace(/^(\d+)([.)])(?= |$)/, '$1\\$2');
    this.#push(headingLevel > 0 ? `${'#'.repeat(Math.min(headingLevel, 6))} ${content}` : line);
    this.#line = [];
  }

  #push(line: string): void {
    if (this.#blankLine !== undefined) this.#lines.push(this.#blankLine);
    this.#blankLine = undefined;
    this.#lines.push(this.#margins.map((margin) => margin.next).join('') + line);
    for (const margin of this.#margins) margin.next = margin.rest;
  }
}
