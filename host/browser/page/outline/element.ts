// What a snapshot says of one element.

import { isNamedByContent, nameOf } from '../aria/name.ts';
import { isPresentational, roleOf } from '../aria/role.ts';
import { type AriaState, isHiddenFromAria, stateMarks, stateOf } from '../aria/state.ts';
import { focusedElement, isEditableContent, isVisible, parentOf, styleOf } from '../dom.ts';
import { enteredTextOf, isButtonInput, isTextField, isToggle, labelsOf } from '../fields.ts';
import { isCell, spanOf } from '../grid.ts';
import { attribute, isRendered, matches, tagOf } from '../native.ts';
import { oncePerPass } from '../pass.ts';
import { framePlaceholder, refPlaceholder } from '../placeholders.ts';
import { fold, isAmong, shorten } from '../strings.ts';
import { inherited } from '../tree.ts';
import { isFrame } from '../visible.ts';
import { type Entry, type Part, quote, verbatim } from './entry.ts';

const CONTROLS = `button checkbox combobox link listbox menuitem menuitemcheckbox menuitemradio option radio searchbox
  slider spinbutton summary switch tab textbox treeitem`;
const STRUCTURE = `alert alertdialog application article audio banner blockquote canvas cell code columnheader complementary
  contentinfo deletion dialog feed figure form grid gridcell group heading iframe img list listitem log main menu menubar
  meter navigation progressbar radiogroup region row rowheader search status table tablist tabpanel timer toolbar
  tooltip tree treegrid video`;
const WITH_VALUE = 'code combobox iframe listbox meter progressbar searchbox slider spinbutton textbox';
const STATES: AriaState[] = [
  'checked',
  'disabled',
  'expanded',
  'invalid',
  'level',
  'pressed',
  'readonly',
  'required',
  'selected',
];
/** Listeners cannot be seen, so this and the pointer's shape are the evidence that something takes input. */
const TAKES_INPUT = `[onclick], [ondblclick], [onmousedown], [draggable=true], [tabindex]:not([tabindex^="-"]), canvas,
  audio[controls], video[controls]`;

/** The element's entry, with no content yet. Undefined if only its content matters. */
export function entryFor(element: Element): Entry | undefined {
  const control = hiddenControlOf(element) ?? element;
  const role = kindOf(control);
  const hasRef = isAmong(role, CONTROLS) || isClickable(element);
  if (!hasRef && !isAmong(role, STRUCTURE)) return undefined;
  if (role === 'iframe' && !isVisible(element)) return undefined;

  const isNamed = isAmong(role, CONTROLS) || !isNamedByContent(element) || matches(element, '[aria-label]');
  // A name leaves out what is hidden from assistive technology. The visible content then stands in for it.
  const isNameless =
    !isNamed || (control === element && isHiddenFromAria(element) && !matches(element, 'img, input, [aria-label]'));
  const name = isNameless ? '' : nameOf(control, isHiddenFromAria(control));
  const ref = hasRef ? ` [ref=${refPlaceholder(element)}]` : '';
  return {
    role: isAmong(role, CONTROLS) || isAmong(role, STRUCTURE) ? role : 'clickable',
    name,
    marks: marksOf(control, role, name) + ref,
    hasRef,
    holdsValue: isAmong(role, WITH_VALUE),
    children: valueOfElement(control, role),
  };
}

/** Something to tell a control by, when it has neither name nor content. */
export function hintFor(element: Element): string {
  const name = ['href', 'name', 'id', 'data-testid', 'class'].find((name) => attribute(element, name));
  return name ? mark(name, shorten(fold(attribute(element, name) ?? ''), 60)) : '';
}

/** The role, or a word of our own for what ARIA has none for. */
function kindOf(element: Element): string {
  const tag = tagOf(element);
  const role = roleOf(element);
  if (isFrame(element)) return 'iframe';
  if (tag === 'pre' && !isEditingHost(element)) return 'code';
  if (role === 'code') return '';
  if (role && !isPresentational(role) && isAmong(role, CONTROLS)) return role;
  if (isEditingHost(element)) return 'textbox';
  if (!role && isAmong(tag, 'audio canvas summary video')) return tag;
  return !role && isCell(element) ? 'cell' : role;
}

const isEditingHost = (element: Element) => matches(element, ':read-write:not(input, textarea, :read-write > *)');

/** A label stands for a checkbox or file chooser that is hidden to be styled. */
function hiddenControlOf(element: Element): Element | undefined {
  const control = tagOf(element) === 'label' && (element as HTMLLabelElement).control;
  return control && matches(control, '[type=checkbox], [type=radio], [type=file]') && !isUsable(control)
    ? control
    : undefined;
}

/** Whether a click could reach a control, and not just its label. */
export function isUsable(control: Element): boolean {
  return isVisible(control) || (isRendered(control) && !labelsOf(control).some(isVisible));
}

const hasPointer = oncePerPass((element: Element) => styleOf(element).cursor === 'pointer');
const isInControl = inherited((element) => matches(element, 'a[href], button, label, summary') || undefined, parentOf);

function isClickable(element: Element): boolean {
  if (matches(element, TAKES_INPUT)) return true;
  if (!hasPointer(element)) return false;
  // The shape is inherited, so it counts where it starts, and on the items of a list or table.
  const parent = parentOf(element);
  if (parent && hasPointer(parent) && !matches(element, 'li, tr')) return false;
  return !isInControl(element) || (tagOf(element) === 'label' && !(element as HTMLLabelElement).control);
}

const mark = (name: string, value: string | null | undefined) =>
  value ? ` [${name}=${/^[\d.-]+$/.test(value) ? value : quote(value)}]` : '';

const focused = oncePerPass((_: Document) => focusedElement());

function marksOf(element: Element, role: string, name: string): string {
  let marks = stateMarks(element, STATES);
  if (isCell(element)) {
    for (const span of ['colspan', 'rowspan'] as const) {
      if (spanOf(element, span) !== 1) marks += mark(span, String(spanOf(element, span)));
    }
  }
  const expanded =
    role === 'summary'
      ? matches(element, '[open] > *')
      : role !== 'group' && attribute(element, 'aria-expanded') === 'false'
        ? false
        : undefined;
  if (expanded !== undefined) marks += expanded ? ' [expanded]' : ' [collapsed]';
  if (matches(element, '[aria-current]:not([aria-current=false], [aria-current=""])')) marks += ' [current]';
  if (isAmong(role, 'alertdialog dialog') && matches(element, ':modal, [aria-modal=true]')) marks += ' [modal]';
  if (role === 'textbox' && !isTextField(element) && isEditableContent(element)) marks += ' [editable]';
  if (
    element instanceof HTMLInputElement &&
    isAmong(element.type, 'color date datetime-local file month password time week')
  ) {
    marks += ` [type=${element.type}]`;
  }
  if (isAmong(role, WITH_VALUE)) {
    const isRange = matches(element, 'input[type=range]');
    marks += mark('min', attribute(element, 'aria-valuemin') ?? attribute(element, 'min') ?? (isRange ? '0' : ''));
    marks += mark('max', attribute(element, 'aria-valuemax') ?? attribute(element, 'max') ?? (isRange ? '100' : ''));
    const placeholder = fold(attribute(element, 'placeholder') ?? '');
    if (placeholder !== name && !enteredTextOf(element)) marks += mark('placeholder', placeholder);
    if (matches(element, 'select[multiple]')) marks += ' [multiple]';
  }
  return element === focused(document) && tagOf(element) !== 'body' ? `${marks} [focused]` : marks;
}

/** What the element holds that is not among its visible children. */
function valueOfElement(element: Element, role: string): Part[] {
  if (role === 'iframe') return [verbatim('frame', framePlaceholder(element))];
  if (element instanceof HTMLSelectElement) return optionsOf(element);
  if (isToggle(element) || isButtonInput(element)) return [];
  if (isTextField(element))
    return (enteredTextOf(element) ?? '').split('\n').filter((line, _, lines) => line || lines.length > 1);
  if (!isAmong(role, 'meter progressbar slider spinbutton')) return [];
  const value =
    attribute(element, 'aria-valuetext') ?? attribute(element, 'aria-valuenow') ?? attribute(element, 'value');
  return value ? [value] : [];
}

function optionsOf(select: HTMLSelectElement): Part[] {
  const options = [...select.options].filter((option) => option.selected || styleOf(option).display !== 'none');
  const listed = options.map((option) => {
    return (
      quote(fold(option.label)) +
      (option.selected ? ' [selected]' : '') +
      (stateOf(option, 'disabled') && !select.disabled ? ' [disabled]' : '')
    );
  });
  return listed.length > 0 ? [verbatim('options', `options ${listed.join(', ')}`)] : [];
}
