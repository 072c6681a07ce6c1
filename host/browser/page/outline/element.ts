// What a snapshot says of one element.

import { isNamedByContent, nameOf } from '../aria/name.ts';
import { roleOf } from '../aria/role.ts';
import { isHiddenFromAria, stateOf } from '../aria/state.ts';
import { isVisible, parentOf, styleOf } from '../dom.ts';
import { enteredTextOf, isButtonInput, isTextField, isToggle, labelsOf } from '../fields.ts';
import { isCell } from '../grid.ts';
import { attribute, isRendered, matches, tagOf } from '../native.ts';
import { oncePerPass } from '../pass.ts';
import { framePlaceholder, refPlaceholder } from '../placeholders.ts';
import { fold, isAmong } from '../strings.ts';
import { inherited } from '../tree.ts';
import { isFrame } from '../visible.ts';
import { type Entry, type Part, quote, SIMPLE_CONTROLS, verbatim } from './entry.ts';
import { marksOf, valueMarksOf } from './marks.ts';

const CONTROLS = `${SIMPLE_CONTROLS} combobox listbox searchbox slider spinbutton textbox`;
const STRUCTURE = `alert alertdialog application article audio banner blockquote canvas cell code columnheader complementary
  contentinfo deletion dialog feed figure form grid gridcell group heading iframe img list listitem log main menu menubar
  meter navigation progressbar radiogroup region row rowheader search status table tablist tabpanel timer toolbar
  tooltip tree treegrid video`;
const WITH_VALUE = 'code combobox iframe listbox meter progressbar searchbox slider spinbutton textbox';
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

  const name = shownNameOf(control, role);
  const holdsValue = isAmong(role, WITH_VALUE);
  const ref = hasRef ? ` [ref=${refPlaceholder(element)}]` : '';
  return {
    role: isAmong(role, CONTROLS) || isAmong(role, STRUCTURE) ? role : 'clickable',
    name,
    marks: marksOf(control, role) + (holdsValue ? valueMarksOf(control, name) : '') + ref,
    hasRef,
    holdsValue,
    children: valueOfElement(control, role),
  };
}

/** The accessible name, or '' where the visible content says it better. */
function shownNameOf(element: Element, role: string): string {
  const isHidden = isHiddenFromAria(element);
  const goesByContent = isNamedByContent(element) && !matches(element, 'input, [aria-label]');
  return goesByContent && (isHidden || !isAmong(role, CONTROLS)) ? '' : nameOf(element, isHidden);
}

/** The role, or a word of our own for what ARIA has none for. */
function kindOf(element: Element): string {
  const tag = tagOf(element);
  const role = roleOf(element);
  if (isFrame(element)) return 'iframe';
  if (tag === 'pre' && !isEditingHost(element)) return 'code';
  if (role === 'code') return '';
  if (isAmong(role, CONTROLS)) return role;
  if (isEditingHost(element)) return 'textbox';
  if (!role && isAmong(tag, 'audio canvas summary video')) return tag;
  return !role && isCell(element) ? 'cell' : role;
}

const isEditingHost = (element: Element) => matches(element, ':read-write:not(input, textarea, :read-write > *)');

/** A label stands for a checkbox or file chooser that is hidden to be styled. */
function hiddenControlOf(element: Element): Element | undefined {
  const control = element instanceof HTMLLabelElement && element.control;
  return control && matches(control, '[type=checkbox], [type=radio], [type=file]') && !isUsable(control)
    ? control
    : undefined;
}

/** Whether a click could reach a control, and not just its label. */
export function isUsable(control: Element): boolean {
  return isVisible(control) || (isRendered(control) && !labelsOf(control).some(isVisible));
}

const hasPointer = oncePerPass((element: Element) => styleOf(element).cursor === 'pointer');
const isInControl = inherited(
  (element) =>
    (element instanceof HTMLLabelElement && element.control !== null) ||
    isAmong(kindOf(element), SIMPLE_CONTROLS) ||
    undefined,
  parentOf,
);

function isClickable(element: Element): boolean {
  if (matches(element, TAKES_INPUT)) return true;
  if (!hasPointer(element)) return false;
  // The shape is inherited, so it counts where it starts, and on the items of a list or table.
  const parent = parentOf(element);
  if (parent && hasPointer(parent) && !matches(element, 'li, tr')) return false;
  return !isInControl(element);
}

/** What the element holds that is not among its visible children. */
function valueOfElement(element: Element, role: string): Part[] {
  if (role === 'iframe') return [verbatim('frame', framePlaceholder(element))];
  if (element instanceof HTMLSelectElement) return optionsOf(element);
  if (isToggle(element) || isButtonInput(element)) return [];
  if (isTextField(element)) {
    const text = enteredTextOf(element);
    return text ? text.split('\n') : [];
  }
  if (!isAmong(role, 'meter progressbar slider spinbutton')) return [];
  const value =
    attribute(element, 'aria-valuetext') ?? attribute(element, 'aria-valuenow') ?? attribute(element, 'value');
  return value ? [value] : [];
}

function optionsOf(select: HTMLSelectElement): Part[] {
  const options = [...select.options].filter((option) => option.selected || styleOf(option).display !== 'none');
  const listed = options.map((option) => {
    const isDisabled = !select.disabled && stateOf(option, 'disabled');
    return `${quote(fold(option.label))}${option.selected ? ' [selected]' : ''}${isDisabled ? ' [disabled]' : ''}`;
  });
  return listed.length > 0 ? [verbatim('options', `options ${listed.join(', ')}`)] : [];
}
