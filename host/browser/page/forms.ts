// The state of a form's fields, and the errors that the page shows.

import { nameOf } from './aria/name.ts';
import { roleOf } from './aria/role.ts';
import { isDisabled, isHiddenFromAria, stateOf } from './aria/state.ts';
import { isEditableContent, isVisible, parentOf } from './dom.ts';
import { enteredTextOf, isTextField, isToggle, labelsOf, shownValueOf } from './fields.ts';
import { attribute, matches, member } from './native.ts';
import { inOnePass, oncePerPass } from './pass.ts';
import { merge } from './select/order.ts';
import { fold, isAmong } from './strings.ts';
import { visibleText } from './text.ts';
import { contentOf, type Root, referencedBy, selectRendered } from './tree.ts';

export interface Field {
  label: string;
  id: string;
  name: string;
  type: string;
  value: string;
  checked: boolean;
  disabled: boolean;
  readOnly: boolean;
  required: boolean;
  visible: boolean;
  invalid: boolean;
  error: string;
  placeholder: string;
}

export interface Form {
  fields: Field[];
  errors: string[];
}

const NATIVE = 'input:not([type=button], [type=image], [type=reset], [type=submit]), select, textarea';
const CANDIDATES = `${NATIVE}, [contenteditable], [role]`;
const FIELD_ROLES = 'checkbox combobox radio searchbox slider spinbutton switch textbox';
/** No standard marks an error message, so this goes by the names that frameworks give them. */
const MESSAGE = '[role=alert], [class*=error i], [class*=invalid i], .text-danger, .alert-danger';

type NativeField = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

const isNative = (element: Element): element is NativeField => matches(element, NATIVE);

export function formState(root: Root, includeHidden: boolean): Form {
  return inOnePass(() => {
    const scope = contentOf(root);
    const inside = selectRendered(scope, CANDIDATES).filter(isField);
    // A field can name its form from outside it.
    const owned = scope instanceof HTMLFormElement ? [...member(scope, 'elements')].filter(isNative) : [];
    const known = new Set(inside);
    const all = owned.every((field) => known.has(field)) ? inside : merge([inside, owned]);
    const fields = all.filter((field) => includeHidden || isShown(field));
    const messages = messagesIn(scope);
    const nearby = messagesByField(all, messages);
    const errors = [...messages, ...fields.flatMap(declaredMessagesOf)].map(textOf).filter(Boolean);
    return { fields: fields.map((field) => describe(field, nearby.get(field) ?? [])), errors: [...new Set(errors)] };
  });
}

function isField(element: Element): boolean {
  if (matches(element, 'input, select, textarea')) return isNative(element);
  const parent = parentOf(element);
  if (isEditableContent(element) && !(parent && isEditableContent(parent))) return true;
  return isAmong(roleOf(element), FIELD_ROLES) && selectRendered(element, NATIVE).length === 0;
}

/** A styled checkbox often hides the real one behind its label. */
const isShown = (field: Element) => isVisible(field) || (isToggle(field) && labelsOf(field).some(isVisible));

const textOf = oncePerPass((element: Element) => fold(visibleText(element)));

/** The innermost visible messages. What holds a field is a wrapper that is merely styled for an error. */
function messagesIn(scope: Element): Element[] {
  const holdsNo = (element: Element, css: string) =>
    selectRendered(element, css).every((found) => found === element || !textOf(found));
  return selectRendered(scope, MESSAGE).filter(
    (element) =>
      !matches(element, 'a, body, button, label, legend') &&
      textOf(element) &&
      !selectRendered(element, CANDIDATES).some(isField) &&
      holdsNo(element, MESSAGE),
  );
}

/** Gives each message to the field that it shares a wrapper with, if that wrapper holds no other. */
function messagesByField(fields: Element[], messages: Element[]): Map<Element, Element[]> {
  const soleFieldIn = new Map<Element, Element | null>();
  for (const field of fields.filter(isShown)) {
    for (let at = parentOf(field); at && soleFieldIn.get(at) !== null; at = parentOf(at)) {
      soleFieldIn.set(at, soleFieldIn.has(at) || matches(at, 'body, form') ? null : field);
    }
  }
  const byField = new Map<Element, Element[]>();
  for (const message of messages) {
    let wrapper = parentOf(message);
    while (wrapper && !soleFieldIn.has(wrapper)) wrapper = parentOf(wrapper);
    const field = wrapper && soleFieldIn.get(wrapper);
    if (field && !byField.get(field)?.push(message)) byField.set(field, [message]);
  }
  return byField;
}

/** The messages that an invalid field points to. A description may be mere help, so it counts only as a last resort. */
function declaredMessagesOf(field: Element): Element[] {
  const described = referencedBy(field, 'aria-describedby');
  const marked = described.filter((element) => matches(element, `${MESSAGE}, [id*=err i]`));
  if (!stateOf(field, 'invalid')) return marked;
  return [referencedBy(field, 'aria-errormessage'), marked].find((found) => found.length > 0) ?? described;
}

function describe(field: Element, nearbyMessages: Element[]): Field {
  const textsOf = (messages: Element[]) => messages.map(textOf).filter(Boolean).join(' ');
  const shownError = textsOf(declaredMessagesOf(field)) || textsOf(nearbyMessages);
  const browserError = isNative(field) ? field.validationMessage : '';
  const given = (name: string) => attribute(field, name)?.toWellFormed() ?? '';
  return {
    label: nameOf(field, isHiddenFromAria(field)).toWellFormed(),
    id: given('id'),
    name: given('name'),
    type: isNative(field) ? field.type : isEditableContent(field) ? 'contenteditable' : roleOf(field),
    value: valueOfField(field).toWellFormed(),
    checked: stateOf(field, 'checked') === true,
    disabled: isDisabled(field),
    readOnly: stateOf(field, 'readonly') === true,
    required: stateOf(field, 'required') === true,
    visible: isShown(field),
    invalid: Boolean(stateOf(field, 'invalid') || shownError || browserError),
    error: shownError || browserError.toWellFormed(),
    placeholder: given('placeholder') || given('aria-placeholder'),
  };
}

function valueOfField(field: Element): string {
  if (field instanceof HTMLSelectElement) return Array.from(field.selectedOptions, ({ value }) => value).join(', ');
  if (isTextField(field)) return field.type === 'file' ? (enteredTextOf(field) ?? '') : shownValueOf(field);
  if (stateOf(field, 'checked') !== undefined) return attribute(field, 'value') ?? '';
  return attribute(field, 'aria-valuetext') ?? attribute(field, 'aria-valuenow') ?? visibleText(field).trim();
}
