// The states that a caller can test or wait for.

import { isDisabled, stateOf } from './aria/state.ts';
import { markup } from './describe.ts';
import { controlOf, isVisible, parentOf } from './dom.ts';
import { Failure } from './failure.ts';
import { isToggle } from './fields.ts';
import { boxOf, isConnected, isRendered, matches, member, treeOf } from './native.ts';

export type State =
  | 'attached'
  | 'detached'
  | 'visible'
  | 'hidden'
  | 'enabled'
  | 'disabled'
  | 'editable'
  | 'checked'
  | 'unchecked'
  | 'focused'
  | 'in-viewport';

export function isIn(element: Element, state: State): boolean {
  switch (state) {
    case 'attached':
      return isConnected(element);
    case 'detached':
      return !isConnected(element);
    case 'visible':
      return isVisible(element);
    case 'hidden':
      return !isVisible(element);
    case 'enabled':
      return !isDisabled(controlOf(element));
    case 'disabled':
      return isDisabled(controlOf(element));
    case 'editable':
      return isEditable(controlOf(element));
    case 'checked':
      return isChecked(controlOf(element));
    case 'unchecked':
      return !isChecked(controlOf(element));
    case 'focused':
      return member(treeOf(element), 'activeElement') === element;
    case 'in-viewport':
      return isInViewport(element);
  }
}

function isEditable(control: Element): boolean {
  const isReadOnly = stateOf(control, 'readonly');
  if (isReadOnly === undefined) {
    throw new Failure('invalid', `${markup(control)} is not an <input>, <textarea>, <select> or editable element`);
  }
  return !isReadOnly && !isDisabled(control);
}

function isChecked(control: Element): boolean {
  const checked = isToggle(control) ? control.checked : stateOf(control, 'checked');
  if (checked === undefined) throw new Failure('invalid', `${markup(control)} is not a checkbox or radio button`);
  return checked === true;
}

/** Whether any of the element is inside the viewport and inside every box that clips it. */
function isInViewport(element: Element): boolean {
  if (!isRendered(element)) return false;
  const boxes = [boxOf(element), new DOMRect(0, 0, innerWidth, innerHeight)];
  let { position } = getComputedStyle(element);
  for (let outer = parentOf(element); outer && !matches(outer, 'body, html'); outer = parentOf(outer)) {
    const style = getComputedStyle(outer);
    // A positioned element is clipped only by its containing block and what is around that.
    const holdsFixed = style.transform !== 'none';
    if (!holdsFixed && (position === 'fixed' || (position === 'absolute' && style.position === 'static'))) continue;
    if (style.overflow !== 'visible' && style.display !== 'inline' && style.display !== 'contents') {
      boxes.push(boxOf(outer));
    }
    position = style.position;
  }
  const overlap = (start: 'left' | 'top', end: 'right' | 'bottom', size: 'width' | 'height') => {
    const length = Math.min(...boxes.map((box) => box[end])) - Math.max(...boxes.map((box) => box[start]));
    return length > 0 || (length === 0 && boxOf(element)[size] === 0);
  };
  return overlap('left', 'right', 'width') && overlap('top', 'bottom', 'height');
}
