// Where an element sits, whether it shows, and which control it stands for.

import { boxOf, closest, isElement, isRendered, isText, matches, member, slotOf } from './native.ts';
import { oncePerPass } from './pass.ts';
import { childNodesOf, parentOrHostOf, visitElements } from './tree.ts';

export const styleOf = oncePerPass((element: Element) => getComputedStyle(element));
export const displayOf = oncePerPass((element: Element) => styleOf(element).display);

/** The parent in the flat tree: a slotted node's is its slot, and that of a shadow root's child is the host. */
export function parentOf(node: Node): Element | null {
  const slot = isElement(node) ? slotOf(node) : isText(node) ? node.assignedSlot : null;
  return slot ?? parentOrHostOf(node);
}

/** Whether the element has an area and is not `visibility: hidden`. Opacity and what covers it do not count. */
export function isVisible(element: Element): boolean {
  return showsThrough(element, (shown) => isRendered(shown) && hasArea(boxOf(shown)));
}

/** Applies `shows` to the element or, if it is `display: contents` and so has no box, to its content. */
export function showsThrough(element: Element, shows: (element: Element) => boolean): boolean {
  if (shows(element)) return true;
  let found = false;
  const visit = (inner: Element) => {
    if (found) return false;
    const isBoxless = displayOf(inner) === 'contents';
    found = isBoxless ? childNodesOf(inner).some(isVisibleText) : shows(inner);
    return isBoxless;
  };
  visitElements(element, visit, childNodesOf);
  return found;
}

function isVisibleText(node: Node): boolean {
  if (!isText(node)) return false;
  const range = new Range();
  range.selectNode(node);
  return hasArea(range.getBoundingClientRect());
}

const hasArea = (box: DOMRect) => box.width > 0 && box.height > 0;

export const isEditableContent = (element: Element): boolean =>
  element instanceof HTMLElement && member(element, 'isContentEditable');

/** The control that an element stands for: the button around it, its label's field, or else itself. */
export function controlOf(element: Element): Element {
  if (matches(element, 'input, textarea, select') || isEditableContent(element)) return element;
  const button = closest(element, 'button, [role=button], [role=checkbox], [role=radio]');
  if (button) return button;
  if (matches(element, 'a, option, optgroup, [role=link]')) return element;
  const label = closest(element, 'label');
  return (label instanceof HTMLLabelElement && label.control) || element;
}

/** The element with focus, inside any open shadow roots. */
export function focusedElement(): Element | null {
  let focused = member(document, 'activeElement');
  for (let inner = focused; inner; inner = member(inner, 'shadowRoot')?.activeElement ?? null) focused = inner;
  return focused;
}
