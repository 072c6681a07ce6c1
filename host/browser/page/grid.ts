// Lays a table's visible cells out in rows and columns.

import { isPresentational, roleOf } from './aria/role.ts';
import { displayOf } from './dom.ts';
import { Failure } from './failure.ts';
import { attribute, tagOf, textContentOf } from './native.ts';
import { isAmong } from './strings.ts';
import { visitElements } from './tree.ts';

/** Spans let a few bytes of markup stand for any number of cells. */
const MAX_CELLS = 2_000_000;
const MAX_CHARACTERS = 50_000_000;
const MAX_COLUMN_SPAN = 1000;

export interface Grid {
  caption: Element | undefined;
  /** How many of the first rows are headers. */
  headerRows: number;
  /** Rows of equal length. A cell is in each place that it spans. */
  rows: (Element | undefined)[][];
}

interface Row {
  /** The `<tbody>` or the like, which no cell spans out of. */
  group: Element;
  cells: Element[];
}

export const isTable = (element: Element): boolean =>
  tagOf(element) === 'table' ? !isPresentational(roleOf(element)) : isAmong(roleOf(element), 'grid table treegrid');
export const isCell = (element: Element): boolean =>
  isAmong(roleOf(element), 'cell columnheader gridcell rowheader') || (tagOf(element) === 'th' && !roleOf(element));

/** How many rows or columns a cell spans. A row span of 0 reaches the end of the cell's group. */
export function spanOf(cell: Element, name: 'colspan' | 'rowspan'): number {
  const span = Number.parseInt(attribute(cell, name) ?? attribute(cell, `aria-${name}`) ?? '1', 10);
  if (name === 'colspan') return span > 0 ? Math.min(span, MAX_COLUMN_SPAN) : 1;
  return span >= 0 ? span : 1;
}

export function gridOf(table: Element): Grid {
  const found: Row[] = [];
  let caption: Element | undefined;
  let group = table;
  visitElements(table, (element) => {
    if (displayOf(element) === 'none' || (element !== table && isTable(element))) return false;
    if (isCell(element) || isAmong(tagOf(element), 'td th')) {
      found.at(-1)?.cells.push(element);
      return false;
    }
    const role = roleOf(element);
    if (role === 'caption') caption ??= element;
    if (role === 'rowgroup') group = element;
    if (role === 'row' || tagOf(element) === 'tr') found.push({ group, cells: [] });
    return true;
  });
  const rows = place(found);
  const firstBodyRow = found.findIndex((row, index) => !isHeaderRow(row, index));
  return { caption, headerRows: firstBodyRow < 0 ? found.length : firstBodyRow, rows };
}

function isHeaderRow({ group, cells }: Row, index: number): boolean {
  if (tagOf(group) === 'thead') return true;
  // One heading across the table, below the first row, titles a section of the body.
  if (index > 0 && cells.length === 1) return false;
  const isHeader = (cell: Element) => roleOf(cell) === 'columnheader';
  const isCorner = (cell: Element) => cell === cells[0] && !textContentOf(cell)?.trim();
  return cells.some(isHeader) && cells.every((cell) => isHeader(cell) || isCorner(cell));
}

function place(found: Row[]): Grid['rows'] {
  const rows: Grid['rows'] = found.map(() => []);
  let width = 0;
  found.forEach(({ group, cells }, top) => {
    let left = 0;
    for (const cell of cells) {
      while (rows[top][left]) left++;
      const right = left + spanOf(cell, 'colspan');
      const bottom = top + (spanOf(cell, 'rowspan') || Infinity);
      width = Math.max(width, right);
      if (width * rows.length > MAX_CELLS) throw new Failure('rejected', `a table has over ${MAX_CELLS} cells`);
      for (let row = top; row < bottom && found[row]?.group === group; row++) {
        for (let column = left; column < right; column++) rows[row][column] ??= cell;
      }
      left = right;
    }
  });
  return rows.map((row) => Array.from({ length: width }, (_, column) => row[column]));
}

/** The text of each place in the grid. A column's headers are joined into one, from the top down. */
export function textsOf(grid: Grid, textOf: (cell: Element) => string): { headers: string[]; rows: string[][] } {
  const texts = new Map<Element | undefined, string>();
  const rows = grid.rows.map((row) =>
    row.map((cell) => {
      if (cell && !texts.has(cell)) texts.set(cell, textOf(cell));
      return texts.get(cell) ?? '';
    }),
  );
  if (rows.flat().reduce((sum, text) => sum + text.length, 0) > MAX_CHARACTERS) {
    throw new Failure('rejected', `a table has over ${MAX_CHARACTERS} characters`);
  }
  const headerRows = rows.slice(0, grid.headerRows);
  const headers = (headerRows[0] ?? []).map((_, column) =>
    [...new Set(headerRows.map((row) => row[column]))].filter(Boolean).join(' '),
  );
  return {
    headers,
    rows: rows.slice(grid.headerRows).filter((_, row) => grid.rows[grid.headerRows + row].some(Boolean)),
  };
}
