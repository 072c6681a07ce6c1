// The entries of a snapshot, and how they are tidied and written. All page text ends up inside double quotes.

import { harmless } from '../placeholders.ts';
import { isAmong } from '../strings.ts';

/** Deeper entries are indented no further, so that the output grows no faster than the page. */
const MAX_INDENT = 32;
/** A cell with more parts than this gets lines of its own. */
const MAX_CELL_PARTS = 8;

/** The controls that are clicked as a whole, and whose content is just their label. */
export const SIMPLE_CONTROLS =
  'button checkbox link menuitem menuitemcheckbox menuitemradio option radio summary switch tab treeitem';

/** An element worth a mention. */
export interface Entry {
  role: string;
  name: string;
  /** Its states and its ref, each with a space before it. */
  marks: string;
  hasRef: boolean;
  /** Whether its content is a value, which is never taken for its name or a repeat of it. */
  holdsValue: boolean;
  children: Part[];
  /** The whole entry, if it fits on one line. */
  line?: string;
}

/** An entry, or a line of page text. */
export type Part = Entry | string;

/** A JSON string in which nothing looks like a ref, even to a reader that ignores quotes. */
export function quote(text: string): string {
  return JSON.stringify(harmless(text)).replace(/(?<=ref)=(?=e\d)|[\u2028\u2029]/gi, (character) => {
    return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  });
}

/** An entry that is written as it is given. */
export function verbatim(role: string, line: string): Entry {
  return { role, name: '', marks: '', hasRef: false, holdsValue: true, children: [], line };
}

const headOf = ({ role, name, marks }: Entry) => (name ? `${role} ${quote(name)}${marks}` : role + marks);
const lineOf = (part: Part) => (typeof part === 'string' ? quote(part) : part.line);
const isText = (part: Part | undefined) => typeof part === 'string';
const isCell = (role: string) => isAmong(role, 'cell columnheader gridcell rowheader');
const isPlain = (entry: Entry) => !entry.name && !entry.marks;

/** Tidies an entry whose children are all known, and gives what takes its place. */
export function finish(entry: Entry): Part[] {
  if (!entry.holdsValue) dropRepeats(entry);
  const { role, children } = entry;
  const [only] = children.length === 1 ? children : [];
  if (isPlain(entry) && !isCell(role)) {
    if (children.length === 0) return [];
    if (role === 'img' || role === 'group' || (only && isAmong(role, 'list listitem'))) return children;
  }
  if (role === 'row') entry.line = rowLine(entry);
  else if (children.length === 0) entry.line = headOf(entry);
  else if (isText(only) && !entry.name && !entry.holdsValue) {
    entry.name = only;
    entry.children = [];
    entry.line = headOf(entry);
  } else if (only && (isText(only) || (only.children.length === 0 && only.role !== 'frame'))) {
    entry.line = `${headOf(entry)}: ${lineOf(only)}`;
  }
  return [entry];
}

const squeeze = (text: string) => text.replace(/\s+/g, '');

/** Drops what the entry's name already says, and a label next to the field that it names. */
function dropRepeats(entry: Entry): void {
  const { children } = entry;
  if (isAmong(entry.role, SIMPLE_CONTROLS)) {
    const name = squeeze(entry.name);
    const isInName = (text: string) => text !== '' && name.includes(squeeze(text));
    const isLeaf = (part: Entry) => !part.hasRef && part.children.length === 0;
    entry.children = children.filter((part) => !(isText(part) ? isInName(part) : isLeaf(part) && isInName(part.name)));
    return;
  }
  const [first] = children;
  if (!entry.hasRef && first && !isText(first) && first.name === entry.name) entry.name = '';
  const isRepeat = (text: string, index: number) =>
    (index === 0 && text === entry.name) ||
    isLabelOf(children[index + 1], text) ||
    isLabelOf(children[index - 1], text);
  entry.children = children.filter((part, index) => !isText(part) || !isRepeat(part, index));
}

function isLabelOf(part: Part | undefined, text: string): boolean {
  if (!part || isText(part)) return false;
  const isField = part.holdsValue || isAmong(part.role, 'checkbox group radio radiogroup switch');
  // A style sheet may have added the star that marks a required field.
  return isField && (part.name === text || part.name.replace(/ ?\*$/, '') === text);
}

/** The row's cells between bars, if each is simple enough. */
function rowLine(row: Entry): string | undefined {
  const cells = row.children.map(cellLine);
  if (cells.includes(undefined)) return undefined;
  const isHeader = row.children.every((cell) => !isText(cell) && cell.role === 'columnheader');
  if (cells.length === 0) return headOf(row);
  return `${headOf(isHeader ? { ...row, role: 'header' } : row)}: ${cells.join(' | ')}`;
}

function cellLine(cell: Part): string | undefined {
  if (isText(cell) || !isCell(cell.role) || cell.marks) return lineOf(cell);
  const parts = cell.name ? [cell.name, ...cell.children] : cell.children;
  const lines = parts.map((part) => (!isText(part) && isAmong(part.role, 'row table') ? undefined : lineOf(part)));
  return lines.length > MAX_CELL_PARTS || lines.includes(undefined) ? undefined : lines.join(' ') || '""';
}

export function write(parts: Part[]): string {
  const lines: string[] = [];
  const pending = parts.map((part) => ({ part, depth: 0 })).reverse();
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { part, depth } = next;
    const indent = ' '.repeat(Math.min(depth, MAX_INDENT));
    if (isText(part) || part.line !== undefined) lines.push(indent + lineOf(part));
    else {
      lines.push(indent + headOf(part));
      for (const child of part.children.toReversed()) pending.push({ part: child, depth: depth + 1 });
    }
  }
  return lines.join('\n');
}

/** The entry alone, for a list of interactive elements. One with no name goes by the start of its content. */
export function alone(entry: Entry, summary: () => string): Entry {
  if (entry.holdsValue) {
    const children = entry.children.filter((part) => isText(part) || !part.hasRef);
    return children.length === entry.children.length ? entry : { ...entry, children, line: undefined };
  }
  return verbatim(entry.role, headOf({ ...entry, name: entry.name || summary() }));
}
