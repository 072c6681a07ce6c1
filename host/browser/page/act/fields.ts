// Puts focus where keys and text are meant to go, and sees that the text was taken.

import { markup } from '../describe.ts';
import { controlOf, focusedElement } from '../dom.ts';
import { Failure } from '../failure.ts';
import { invoke } from '../native.ts';
import { idOf } from '../registry.ts';
import { isIn } from '../states.ts';
import { selectUnder } from '../tree.ts';
import { isWithin } from './geometry.ts';
import { arm } from './guard.ts';
import { isSecret, mayHoldFrame, NotYet, one, requireEnabled, requireVisible, type Spec } from './target.ts';
import { soon } from './watch.ts';

type TextField = HTMLInputElement | HTMLTextAreaElement;

/** How the host is to go on. `assign` is for inputs that cannot be typed into. */
type Plan = { method: 'insert' | 'delete' | 'assign' | 'none'; id: number; secret: boolean };

const TYPED = ['email', 'number', 'password', 'search', 'tel', 'text', 'url'];
const ASSIGNED = ['color', 'date', 'datetime-local', 'month', 'range', 'time', 'week'];

const isTypable = (element: unknown): element is TextField =>
  element instanceof HTMLTextAreaElement || (element instanceof HTMLInputElement && TYPED.includes(element.type));
const isEditor = (element: unknown): element is HTMLElement =>
  element instanceof HTMLElement && element.isContentEditable;

export function focus(element: Element): void {
  let focusable = element as HTMLElement;
  while (isEditor(focusable.parentElement)) focusable = focusable.parentElement;
  invoke(focusable, 'focus');
}

function holdsFocus(element: Element): boolean {
  const holder = focusedElement();
  return holder !== null && (isWithin(holder, element) || (isEditor(element) && isWithin(element, holder)));
}

function requireFocus(element: Element): void {
  if (holdsFocus(element)) return;
  const holder = focusedElement();
  const thief = holder && holder !== document.body ? `; ${markup(holder)} has it` : '';
  throw new NotYet(`${markup(element)} does not keep focus${thief}`);
}

export function selectContent(element: Element, { toEnd = false } = {}): void {
  focus(element);
  if (!holdsFocus(element) && (isTypable(element) || isEditor(element))) return;
  if (isTypable(element)) element.select();
  else getSelection()?.selectAllChildren(element);
  // Unlike `setSelectionRange`, this works in number and email fields.
  if (toEnd) getSelection()?.modify('move', 'forward', 'documentboundary');
}

const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
const contentOf = (element: Element): string => (isTypable(element) ? element.value : (element.textContent ?? ''));

/**
 * A page may reshape text, or move it elsewhere as a tag input does.
 * It has refused the text if the field ends as it began, or empty, and the text is nowhere new.
 */
function checkTaken(field: Element, text: string, append: boolean): () => Promise<void> {
  const before = contentOf(field);
  const whole = append ? before + text : text;
  let movedElsewhere = false;
  const added = new MutationObserver((records) => {
    const firstWord = letters(text.match(/[\p{L}\p{N}]+/u)?.[0] ?? '');
    const nodes = records.flatMap((record) => [...record.addedNodes]);
    movedElsewhere ||= firstWord !== '' && nodes.some((node) => letters(node.textContent ?? '') === firstWord);
  });
  added.observe(field.getRootNode(), { subtree: true, childList: true });
  const isTaken = (): boolean => {
    const now = contentOf(field);
    if (now === whole || !field.isConnected || movedElsewhere || letters(now) === letters(whole)) return true;
    if (now === before && field instanceof HTMLInputElement && now.length === field.maxLength)
      return letters(whole).startsWith(letters(now));
    return now !== before && now !== '';
  };
  return async () => {
    const taken = await soon(isTaken);
    added.disconnect();
    if (!taken) throw new Failure('rejected', `${markup(field)} did not take the text`);
  };
}

export function prepareFill(spec: Spec, text: string, append: boolean, force: boolean): Plan {
  const element = one(spec);
  const field = controlOf(element);
  const plan = (method: Plan['method']): Plan => ({ method, id: idOf(field), secret: isSecret(field) });
  const isAssigned = field instanceof HTMLInputElement && ASSIGNED.includes(field.type);
  if (!isAssigned && !isTypable(field) && !isEditor(field)) {
    throw new Failure('invalid', `${markup(field)} is not a text field or an editable element`);
  }
  if (field instanceof HTMLInputElement && field.type === 'number' && Number.isNaN(Number(text))) {
    throw new Failure('invalid', `${markup(field)} takes numbers only`);
  }
  if (!force) {
    requireVisible(element);
    requireEnabled(field);
    if (!isIn(field, 'editable')) throw new NotYet(`${markup(field)} is read-only`);
  }
  if (isAssigned) return plan('assign');
  selectContent(field, { toEnd: append });
  requireFocus(field);
  if (text === '' && (append || (isTypable(field) && field.value === '' && !field.validity.badInput)))
    return plan('none');
  arm({ gesture: 'text', target: focusedElement(), check: checkTaken(field, text, append) });
  return plan(text === '' ? 'delete' : 'insert');
}

/** Sets a date, colour or range input. It stays as it was if it would not hold the value. */
export function assign(field: HTMLInputElement, text: string): void {
  const value = field.type === 'color' ? text.trim().toLowerCase() : text.trim();
  const trial = field.cloneNode() as HTMLInputElement;
  trial.value = value;
  const isSame = field.type === 'range' ? Number(trial.value) === Number(value) : value.startsWith(trial.value);
  if (!isSame || (trial.value === '' && value !== '')) {
    throw new Failure('invalid', `${markup(field)} cannot hold ${JSON.stringify(text)}`);
  }
  field.focus();
  field.value = value;
  announceChange(field);
}

export function announceChange(field: Element): void {
  field.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  field.dispatchEvent(new Event('change', { bubbles: true }));
}

type Holder = { frame: number | null; secret: boolean };

function describeHolder(): Holder {
  const holder = focusedElement();
  return { frame: mayHoldFrame(holder) ? idOf(holder) : null, secret: isSecret(holder) };
}

/** Focuses the element and arms the guard. */
export function prepareKeys(spec: Spec, gesture: 'keys' | 'text'): Holder {
  const element = controlOf(one(spec));
  if (!holdsFocus(element)) {
    focus(element);
    if (element instanceof HTMLInputElement && element.selectionStart !== null) element.setSelectionRange(0, 0);
  }
  // Keys for something that cannot take focus, such as the body, go to the page, but text goes to no other field.
  const takesFocus = (element as HTMLElement).tabIndex >= 0 || isEditor(element);
  if (takesFocus || (gesture === 'text' && (isTypable(focusedElement()) || isEditor(focusedElement()))))
    requireFocus(element);
  arm({ gesture, target: focusedElement() });
  return describeHolder();
}

/** Arms the guard for keys to whatever has focus. */
export function keysAnywhere(): Holder {
  arm({ gesture: 'keys', target: null });
  return describeHolder();
}

export const mayHoldPassword = (): boolean =>
  [...selectUnder(document, 'input, iframe')].some((element) => isSecret(element) || mayHoldFrame(element));
