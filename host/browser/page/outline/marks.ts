// The bracketed notes of a snapshot, each with a space before it: ` [checked]`, ` [max=10]`.

import { type AriaState, stateMarks } from '../aria/state.ts';
import { focusedElement, isEditableContent } from '../dom.ts';
import { enteredTextOf } from '../fields.ts';
import { isCell, spanOf } from '../grid.ts';
import { attribute, matches, tagOf } from '../native.ts';
import { oncePerPass } from '../pass.ts';
import { fold, isAmong, shorten } from '../strings.ts';
import { quote } from './entry.ts';

const STATES = 'checked disabled expanded invalid level pressed readonly required selected'.split(' ') as AriaState[];
/** The kinds of input that their role does not tell apart. */
const TELLING_TYPES = 'color date datetime-local file month password time week';

const flag = (name: string, isSet: boolean) => (isSet ? ` [${name}]` : '');

function mark(name: string, value: string | null): string {
  return value ? ` [${name}=${/^[\d.-]+$/.test(value) ? value : quote(value)}]` : '';
}

const focusedIn = oncePerPass((_: Document) => focusedElement());

export function marksOf(element: Element, role: string): string {
  let marks = stateMarks(element, STATES);
  if (isCell(element)) marks += spanMark(element, 'colspan') + spanMark(element, 'rowspan');
  if (role === 'summary') marks += matches(element, '[open] > *') ? ' [expanded]' : ' [collapsed]';
  else marks += flag('collapsed', attribute(element, 'aria-expanded') === 'false');
  marks += flag('current', (attribute(element, 'aria-current') || 'false') !== 'false');
  marks += flag('modal', role.endsWith('dialog') && matches(element, ':modal, [aria-modal=true]'));
  if (element instanceof HTMLInputElement && isAmong(element.type, TELLING_TYPES)) marks += ` [type=${element.type}]`;
  return marks + flag('focused', element === focusedIn(document) && tagOf(element) !== 'body');
}

function spanMark(cell: Element, name: 'colspan' | 'rowspan'): string {
  const span = spanOf(cell, name);
  return span === 1 ? '' : mark(name, String(span));
}

/** What a field takes as its value. */
export function valueMarksOf(field: Element, name: string): string {
  const isRange = matches(field, 'input[type=range]');
  const bound = (end: string, ofRange: string) =>
    mark(end, attribute(field, `aria-value${end}`) ?? attribute(field, end) ?? (isRange ? ofRange : null));
  const placeholder = enteredTextOf(field) ? '' : fold(attribute(field, 'placeholder') ?? '');
  return (
    flag('editable', isEditableContent(field)) +
    flag('multiple', matches(field, 'select[multiple]')) +
    bound('min', '0') +
    bound('max', '100') +
    mark('placeholder', placeholder === name ? null : placeholder)
  );
}

/** Something to tell a control by, when it has neither name nor content. */
export function hintFor(element: Element): string {
  const name = ['href', 'name', 'id', 'data-testid', 'class'].find((name) => attribute(element, name));
  return name ? mark(name, shorten(fold(attribute(element, name) ?? ''), 60)) : '';
}
