// ARIA states. Each is undefined for an element that cannot have it.

import { displayOf, isEditableContent, showsThrough } from '../dom.ts';
import { isToggle } from '../fields.ts';
import {
  attribute,
  closest,
  hasAttribute,
  isElement,
  isRendered,
  matches,
  parentNodeOf,
  shadowOf,
  slotOf,
  tagOf,
} from '../native.ts';
import { oncePerPass } from '../pass.ts';
import { isAmong } from '../strings.ts';
import { inherited } from '../tree.ts';
import { roleOf } from './role.ts';

/** The roles that support each state. */
export const ROLES_WITH = {
  checked: 'checkbox menuitemcheckbox menuitemradio option radio switch treeitem',
  disabled: `application button checkbox columnheader combobox grid gridcell group link listbox menu menubar menuitem
    menuitemcheckbox menuitemradio option radio radiogroup row rowheader scrollbar searchbox separator slider spinbutton
    switch tab tablist textbox toolbar tree treegrid treeitem`,
  expanded: `application button checkbox columnheader combobox gridcell link listbox menuitem menuitemcheckbox
    menuitemradio row rowheader switch tab treeitem`,
  invalid: `application checkbox columnheader combobox gridcell listbox radiogroup rowheader searchbox slider spinbutton
    switch textbox tree`,
  level: 'heading listitem row treeitem',
  pressed: 'button',
  readonly: `checkbox columnheader combobox grid gridcell listbox radiogroup rowheader searchbox slider spinbutton switch
    textbox treegrid`,
  required: `checkbox columnheader combobox gridcell listbox radiogroup rowheader searchbox spinbutton switch textbox tree
    treegrid`,
  selected: 'columnheader gridcell option row rowheader tab treeitem',
};
export type AriaState = keyof typeof ROLES_WITH;
type StateValue = boolean | number | string | undefined;

export const supports = (role: string, state: AriaState): boolean => isAmong(role, ROLES_WITH[state]);

const isField = (element: Element) => isAmong(tagOf(element), 'input select textarea');

/** The state's attribute in lower case: '' if it is absent, and undefined if the role does not support it. */
function declared(element: Element, state: AriaState): string | undefined {
  return supports(roleOf(element), state) ? (attribute(element, `aria-${state}`)?.toLowerCase() ?? '') : undefined;
}

const asFlag = (value: string | undefined) => (value === undefined ? undefined : value === 'true');
const asTristate = (value: string | undefined) => (value === 'mixed' ? value : asFlag(value));

export function stateOf(element: Element, state: AriaState): StateValue {
  switch (state) {
    case 'checked':
      if (isToggle(element)) return element.indeterminate ? 'mixed' : element.checked;
      return asTristate(declared(element, state));
    case 'disabled':
      return isDisabled(element);
    case 'expanded':
      return element instanceof HTMLDetailsElement ? element.open : asFlag(declared(element, state) || undefined);
    case 'invalid': {
      const value = attribute(element, 'aria-invalid')?.trim().toLowerCase() || 'false';
      return value === 'grammar' || value === 'spelling' ? value : value !== 'false';
    }
    case 'level': {
      const level = Number(/^h([1-6])$/.exec(tagOf(element))?.[1] ?? declared(element, state));
      return Number.isInteger(level) && level > 0 ? level : 0;
    }
    case 'pressed':
      return asTristate(declared(element, state));
    case 'readonly':
      if (isField(element)) return hasAttribute(element, state);
      return asFlag(declared(element, state)) ?? (isEditableContent(element) ? false : undefined);
    case 'required':
      return (isField(element) && hasAttribute(element, state)) || asFlag(declared(element, state));
    case 'selected':
      return element instanceof HTMLOptionElement ? element.selected : asFlag(declared(element, state));
  }
}

/** Those of `states` that the element is in, each written as ` [checked]` or ` [level=2]`. */
export function stateMarks(element: Element, states: readonly AriaState[]): string {
  let marks = '';
  for (const state of statesOfRole(states)(roleOf(element))) {
    const value = stateOf(element, state);
    if (value) marks += value === true ? ` [${state}]` : ` [${state}=${value}]`;
  }
  return marks;
}

const statesOfRole = oncePerPass((states: readonly AriaState[]) =>
  oncePerPass((role: string) => states.filter((state) => supports(role, state))),
);

const isUnderAriaDisabled = inherited((element) => {
  const value = attribute(element, 'aria-disabled')?.toLowerCase();
  return value === 'true' || value === 'false' ? value === 'true' : undefined;
});

export function isDisabled(element: Element): boolean {
  const isControl = isAmong(tagOf(element), 'button input optgroup option select textarea');
  if (isControl && matches(element, ':disabled')) return true;
  return supports(roleOf(element), 'disabled') && isUnderAriaDisabled(element);
}

const isUnderAriaHidden = inherited(
  (element) => attribute(element, 'aria-hidden')?.toLowerCase() === 'true' || undefined,
);

const isUndisplayed = inherited((element) => {
  const parent = parentNodeOf(element);
  const isUnslotted = parent && isElement(parent) && shadowOf(parent) && !slotOf(element);
  return isUnslotted || displayOf(element) === 'none' || undefined;
});

/** Whether the element holds code, which is never content. */
export const isCode = (element: Element): boolean => isAmong(tagOf(element), 'noscript script style template');

function isExposed(element: Element): boolean {
  if (isCode(element) || isUnderAriaHidden(element)) return false;
  // Slots, and the options of a closed list, have no box.
  const tag = tagOf(element);
  const isBoxless = tag === 'slot' || (tag === 'option' && closest(element, 'select'));
  return isBoxless ? !isUndisplayed(element) : isRendered(element);
}

/** Whether the element is left out of the accessibility tree. */
export const isHiddenFromAria = oncePerPass(
  (element: Element) => isUnderAriaHidden(element) || !showsThrough(element, isExposed),
);
