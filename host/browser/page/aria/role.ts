// An element's ARIA role, after HTML-AAM. Where browsers differ, the choice is Playwright's.

import {
  attribute,
  closest,
  firstElementOf,
  hasAttribute,
  matches,
  nextElementOf,
  previousElementOf,
  tagOf,
  textContentOf,
} from '../native.ts';
import { oncePerPass } from '../pass.ts';
import { isAmong } from '../strings.ts';
import { inherited, parentOrHostOf } from '../tree.ts';

const ROLES = `alert alertdialog application article banner blockquote button caption cell checkbox code columnheader
  combobox complementary contentinfo definition deletion dialog directory document emphasis feed figure form generic
  grid gridcell group heading img insertion link list listbox listitem log main mark marquee math menu menubar menuitem
  menuitemcheckbox menuitemradio meter navigation none note option paragraph presentation progressbar radio radiogroup
  region row rowgroup rowheader scrollbar search searchbox separator slider spinbutton status strong subscript
  superscript switch tab table tablist tabpanel term textbox time timer toolbar tooltip tree treegrid treeitem`;

/** The tags that can have each role with no `role` attribute. `implicitRoleOf` decides for those listed twice. */
const TAGS: Record<string, string> = {
  article: 'article',
  banner: 'header',
  blockquote: 'blockquote',
  button: 'button,input',
  caption: 'caption',
  cell: 'td',
  checkbox: 'input',
  code: 'code',
  columnheader: 'th',
  combobox: 'input,select',
  complementary: 'aside',
  contentinfo: 'footer',
  definition: 'dd',
  deletion: 'del',
  dialog: 'dialog',
  document: 'html',
  emphasis: 'em',
  figure: 'figure',
  form: 'form',
  gridcell: 'td',
  group: 'details,fieldset,optgroup',
  heading: 'h1,h2,h3,h4,h5,h6',
  img: 'img,svg',
  insertion: 'ins',
  link: 'a,area',
  list: 'menu,ol,ul',
  listbox: 'datalist,select',
  listitem: 'li',
  main: 'main',
  mark: 'mark',
  math: 'math',
  meter: 'meter',
  navigation: 'nav',
  option: 'option',
  paragraph: 'p',
  progressbar: 'progress',
  radio: 'input',
  region: 'section',
  row: 'tr',
  rowgroup: 'tbody,tfoot,thead',
  rowheader: 'th',
  search: 'search',
  searchbox: 'input',
  separator: 'hr',
  slider: 'input',
  spinbutton: 'input',
  status: 'output',
  strong: 'strong',
  subscript: 'sub',
  superscript: 'sup',
  table: 'table',
  term: 'dfn,dt',
  textbox: 'input,textarea',
  time: 'time',
};
let rolesByTag: Map<string, string> | undefined;

const NAMED = '[aria-label], [aria-labelledby]';
const GLOBAL_ARIA = `[aria-atomic], [aria-busy], [aria-controls], [aria-current], [aria-describedby], [aria-details],
  [aria-dropeffect], [aria-flowto], [aria-grabbed], [aria-hidden], [aria-keyshortcuts], [aria-live], [aria-owns],
  [aria-relevant], [aria-roledescription]`;
const FOCUSABLE = ':is(a[href], area[href], button, details, input, select, textarea, [tabindex]):not(:disabled)';
const SECTIONING = `:is(article, aside, main, nav, section):not([role]), [role=article], [role=complementary],
  [role=main], [role=navigation], [role=region]`;

export const isPresentational = (role: string): boolean => role === 'none' || role === 'presentation';

export const forbidsName = (role: string): boolean =>
  isAmong(
    role,
    `caption code definition deletion emphasis generic insertion mark paragraph presentation strong subscript
    superscript term time`,
  );

/** A native selector that matches at least every element with this role. */
export function candidatesFor(role: string): string {
  if (isPresentational(role)) return '*';
  return Object.hasOwn(TAGS, role) ? `${TAGS[role]},[role]` : '[role]';
}

/** The element's role, or '' if it has none. */
export const roleOf = oncePerPass((element: Element): string => {
  const explicit = explicitRoleOf(element);
  if (explicit && !isPresentational(explicit)) return explicit;
  const implicit = implicitRoleOf(element);
  if (explicit && !needsRole(element, implicit)) return explicit;
  return implicit && (presentationAround(element) ?? implicit);
});

function explicitRoleOf(element: Element): string | undefined {
  const roles = attribute(element, 'role')?.toLowerCase().split(/\s+/);
  return roles?.find((role) => isAmong(role, ROLES));
}

/** ARIA ignores `role="none"` on what can be focused or has ARIA attributes. */
function needsRole(element: Element, role: string): boolean {
  return (
    matches(element, FOCUSABLE) || matches(element, GLOBAL_ARIA) || (!forbidsName(role) && matches(element, NAMED))
  );
}

/** The parts of a presentational list or table are presentational too. */
function presentationAround(element: Element): string | undefined {
  for (let part = element, whole = wholeOf(part); whole; part = whole, whole = wholeOf(part)) {
    const role = explicitRoleOf(whole);
    if (role && isPresentational(role) && !needsRole(whole, role)) return role;
  }
  return undefined;
}

function wholeOf(part: Element): Element | null {
  const parentAmong = (tags: string) => {
    const parent = parentOrHostOf(part);
    return parent && isAmong(tagOf(parent), tags) ? parent : null;
  };
  switch (tagOf(part)) {
    case 'li':
      return parentAmong('ol ul');
    case 'dd':
    case 'dt':
      return parentAmong('dl div');
    case 'div':
      return parentAmong('dl');
    case 'td':
    case 'th':
      return parentAmong('tr');
    case 'tr':
    case 'tbody':
    case 'tfoot':
    case 'thead':
      return parentAmong('table tbody tfoot thead');
    default:
      return null;
  }
}

const isInSection = inherited((element) => matches(element, SECTIONING) || undefined);
const isInGrid = inherited((element) =>
  tagOf(element) === 'table' ? isAmong(explicitRoleOf(element) ?? '', 'grid treegrid') : undefined,
);

function implicitRoleOf(element: Element): string {
  rolesByTag ??= new Map(Object.entries(TAGS).flatMap(([role, tags]) => tags.split(',').map((tag) => [tag, role])));
  const tag = tagOf(element);
  const role = rolesByTag.get(tag) ?? '';
  switch (tag) {
    case 'a':
    case 'area':
      return hasAttribute(element, 'href') ? role : '';
    case 'footer':
    case 'header':
      return isInSection(element) ? '' : role;
    case 'form':
    case 'section':
      return matches(element, NAMED) ? role : '';
    case 'img': {
      const isBlank = attribute(element, 'alt') === '' && !attribute(element, 'title');
      return isBlank && !needsRole(element, role) ? 'presentation' : role;
    }
    case 'input':
      return element instanceof HTMLInputElement ? inputRoleOf(element) : '';
    case 'select':
      return element instanceof HTMLSelectElement && (element.multiple || element.size > 1) ? 'listbox' : 'combobox';
    case 'td':
      return isInGrid(element) ? 'gridcell' : 'cell';
    case 'th':
      return headerRoleOf(element);
    default:
      return role;
  }
}

function inputRoleOf(input: HTMLInputElement): string {
  const { type } = input;
  if (isAmong(type, 'button file image reset submit')) return 'button';
  if (type === 'checkbox' || type === 'radio') return type;
  if (type === 'number') return 'spinbutton';
  if (type === 'range') return 'slider';
  if (type === 'hidden') return '';
  if (input.list && isAmong(type, 'email search tel text url')) return 'combobox';
  return type === 'search' ? 'searchbox' : 'textbox';
}

function headerRoleOf(header: Element): string {
  const scope = attribute(header, 'scope') ?? '';
  if (isAmong(scope, 'col colgroup')) return 'columnheader';
  if (isAmong(scope, 'row rowgroup')) return 'rowheader';
  const neighbours = [previousElementOf(header), nextElementOf(header)].filter((cell) => cell !== null);
  if (neighbours.length === 0) {
    const table = closest(header, 'table');
    return table instanceof HTMLTableElement && !table.rows[1] ? '' : 'columnheader';
  }
  const holdsData = (cell: Element) => tagOf(cell) === 'td' && (firstElementOf(cell) || textContentOf(cell)?.trim());
  return neighbours.some(holdsData) ? 'rowheader' : 'columnheader';
}
