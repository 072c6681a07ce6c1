// The actions that have no real input behind them. Each takes two calls, so that the host can record it in between.

import { markup } from '../describe.ts';
import { controlOf } from '../dom.ts';
import { Failure } from '../failure.ts';
import { invoke } from '../native.ts';
import { elementOf, idOf } from '../registry.ts';
import { fold } from '../strings.ts';
import { scrollTo } from './aim.ts';
import { announceChange, assign, focus, selectContent } from './fields.ts';
import type { Point } from './geometry.ts';
import { known, NotYet, one, requireEnabled, requireVisible, type Spec } from './target.ts';
import { askedForFrame } from './watch.ts';

type Choice = { valueOrLabel: string | null; value: string | null; label: string | null; index: number | null };

type Action =
  | { kind: 'select'; choices: Choice[]; force: boolean }
  | { kind: 'upload'; count: number }
  | { kind: 'fill'; text: string }
  | { kind: 'scroll'; by: Point }
  | { kind: 'dispatch'; event: string; init: EventInit | null }
  | { kind: 'focus' | 'blur' | 'select-text' | 'scroll-into-view' };

function fits(option: HTMLOptionElement, { valueOrLabel, value, label, index }: Choice): boolean {
  const isLabelled = (text: string): boolean => fold(option.label) === fold(text);
  return (
    (valueOrLabel === null || option.value === valueOrLabel || isLabelled(valueOrLabel)) &&
    (value === null || option.value === value) &&
    (label === null || isLabelled(label)) &&
    (index === null || option.index === index)
  );
}

function chosen(select: Element, choices: Choice[]): HTMLOptionElement[] {
  if (!(select instanceof HTMLSelectElement)) throw new Failure('invalid', `${markup(select)} is not a <select>`);
  const options = [...select.options];
  const found = choices.map((choice) => options.find((option) => fits(option, choice)));
  const wanted = options.filter((option) => found.includes(option));
  if (select.multiple ? found.includes(undefined) : choices.length > 0 && wanted.length === 0) {
    const labels = options.slice(0, 20).map((option) => JSON.stringify(option.label));
    throw new NotYet(`no such option; it has ${labels.join(', ')}${options.length > 20 ? ' and more' : ''}`);
  }
  const disabled = wanted.find((option) => option.matches(':disabled'));
  if (disabled) throw new NotYet(`${markup(disabled)} is disabled`);
  return select.multiple ? wanted : wanted.slice(0, 1);
}

function select(element: HTMLSelectElement, choices: Choice[]): string[] {
  const options = chosen(element, choices);
  const values = options.map((option) => option.value);
  element.selectedIndex = -1;
  for (const option of options) option.selected = true;
  announceChange(element);
  return values;
}

const EVENT_TYPES: [RegExp, new (type: string, init: EventInit) => Event][] = [
  [/^(aux|dbl)?click$|^mouse|^contextmenu$/, MouseEvent],
  [/pointer/, PointerEvent],
  [/^key/, KeyboardEvent],
  [/^focus|^blur$/, FocusEvent],
  [/^drag|^drop$/, DragEvent],
  [/^wheel$/, WheelEvent],
];

/** Waits until the action can be done, and gives the element to do it on. */
export function ready(spec: Spec, action: Action): number {
  const found = one(spec);
  const element = action.kind === 'select' || action.kind === 'upload' ? controlOf(found) : found;
  if (action.kind === 'select') {
    if (!action.force) {
      requireVisible(found);
      requireEnabled(element);
    }
    chosen(element, action.choices);
  } else if (action.kind === 'upload') {
    if (!(element instanceof HTMLInputElement && element.type === 'file')) {
      throw new Failure('invalid', `${markup(element)} is not a file input`);
    }
    if (action.count > 1 && !element.multiple) throw new Failure('invalid', `${markup(element)} takes one file only`);
  } else if (action.kind === 'select-text' || action.kind === 'scroll-into-view') {
    requireVisible(element);
  }
  return idOf(element);
}

export function perform(id: number, action: Action): string[] | null {
  const element = known(id) as HTMLElement;
  askedForFrame();
  switch (action.kind) {
    case 'select':
      return select(element as HTMLSelectElement, action.choices);
    case 'upload':
      // The browser sets files itself, but cannot set none.
      (element as HTMLInputElement).value = '';
      announceChange(element);
      break;
    case 'fill':
      assign(element as HTMLInputElement, action.text);
      break;
    case 'focus':
      focus(element);
      break;
    case 'blur':
      invoke(element, 'blur');
      break;
    case 'select-text':
      selectContent(controlOf(element));
      break;
    case 'scroll-into-view':
      scrollTo(element, 'nearest');
      break;
    case 'scroll': {
      const scroller = element === document.documentElement ? window : element;
      scroller.scrollBy({ left: action.by.x, top: action.by.y, behavior: 'instant' });
      break;
    }
    case 'dispatch': {
      const Type = EVENT_TYPES.find(([names]) => names.test(action.event))?.[1] ?? Event;
      element.dispatchEvent(
        new Type(action.event, { bubbles: true, cancelable: true, composed: true, ...action.init }),
      );
    }
  }
  return null;
}

/** Hands elements to the page's own world, where the script's code listens for `channel`. */
export function hand(channel: string, ids: number[]): void {
  for (const id of ids) elementOf(id)?.dispatchEvent(new Event(channel, { composed: true }));
  dispatchEvent(new Event(channel));
}
