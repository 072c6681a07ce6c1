// Tables as rows of text.

import { nameOf } from './aria/name.ts';
import { isVisible } from './dom.ts';
import { enteredTextOf } from './fields.ts';
import { gridOf, isTable, textsOf } from './grid.ts';
import { firstElementOf, isRendered, tagOf } from './native.ts';
import { inOnePass } from './pass.ts';
import { visibleText } from './text.ts';
import { contentOf, type Root, selectRendered } from './tree.ts';

export interface Table {
  caption: string;
  headers: string[];
  rows: string[][];
}

/** Each visible table, HTML or ARIA, among `root` and what it holds. */
export function tables(root: Root): Table[] {
  return inOnePass(() =>
    selectRendered(contentOf(root), 'table, [role]')
      .filter((element) => isTable(element) && isVisible(element))
      .map((table) => {
        const grid = gridOf(table);
        const caption = grid.caption ? visibleText(grid.caption).trim() : nameOf(table).toWellFormed();
        return { caption, ...textsOf(grid, cellText) };
      }),
  );
}

/** A cell with no text of its own gives that of its fields and images. */
function cellText(cell: Element): string {
  const parts = firstElementOf(cell)
    ? selectRendered(cell, 'img, input, select, svg, textarea').filter(isRendered)
    : [];
  let text = visibleText(cell);
  // `innerText` lists every option of a closed list, though only the chosen one shows.
  for (const part of parts) if (tagOf(part) === 'select') text = text.replace(visibleText(part), () => partText(part));
  return (text.trim() || parts.map(partText).filter(Boolean).join(' ')).toWellFormed();
}

const partText = (part: Element) => enteredTextOf(part) ?? nameOf(part);
