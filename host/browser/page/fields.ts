// The labels and values of form fields.

import { attribute, hasAttribute, member, selectIn, treeOf } from './native.ts';
import { oncePerPass } from './pass.ts';

/** The labels of each control in a tree. The DOM's own `labels` would search the whole tree for each control. */
export const labelsIn = oncePerPass((tree: Document | ShadowRoot) => {
  const labels = new Map<Element, Element[]>();
  for (const label of selectIn(tree, 'label')) {
    const control = label instanceof HTMLLabelElement && label.control;
    if (control && !labels.get(control)?.push(label)) labels.set(control, [label]);
  }
  return labels;
});

export const labelsOf = (element: Element): Element[] => labelsIn(treeOf(element)).get(element) ?? [];

/** What `aria-labelledby` points to. */
export function ariaLabelsOf(element: Element): readonly Element[] {
  if (!hasAttribute(element, 'aria-labelledby')) return [];
  return [...new Set(member(element, 'ariaLabelledByElements'))];
}

/** Whether a field holds a password, even one that a "show password" button has revealed, if the page says so. */
export function isPassword(element: Element): boolean {
  if (!(element instanceof HTMLInputElement)) return false;
  return element.type === 'password' || /\b(current|new)-password\b/i.test(attribute(element, 'autocomplete') ?? '');
}

/** A field's value, as it may be shown to anyone. */
export function shownValueOf(field: HTMLInputElement | HTMLTextAreaElement): string {
  return field.value && isPassword(field) ? '[redacted]' : field.value;
}

export const isTextField = (element: Element): element is HTMLInputElement | HTMLTextAreaElement =>
  element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;

export const isToggle = (element: Element): element is HTMLInputElement & { type: 'checkbox' | 'radio' } =>
  element instanceof HTMLInputElement && (element.type === 'checkbox' || element.type === 'radio');

/** Whether the element is an `<input>` that shows its value as a button's text. */
export const isButtonInput = (
  element: Element,
): element is HTMLInputElement & { type: 'button' | 'submit' | 'reset' } =>
  element instanceof HTMLInputElement && /^(button|submit|reset)$/.test(element.type);

/** What a field shows that it holds, as text. Undefined for anything but a field. */
export function enteredTextOf(element: Element): string | undefined {
  if (element instanceof HTMLSelectElement) return Array.from(element.selectedOptions, ({ label }) => label).join(', ');
  if (isToggle(element)) return element.checked ? '[x]' : '[ ]';
  if (element instanceof HTMLInputElement && element.files)
    return Array.from(element.files, ({ name }) => name).join(', ');
  return isTextField(element) ? shownValueOf(element) : undefined;
}
