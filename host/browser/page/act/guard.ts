// Judges each of the host's input events at the moment it arrives, before any listener of the page's.
// One that would reach the wrong element, or a document that was not armed for it, is cancelled.

import { markup } from '../describe.ts';
import { focusedElement } from '../dom.ts';
import { boxOf, isScriptless } from '../native.ts';
import { type Box, contains, isWithin } from './geometry.ts';
import { askedForFrame, letDraw, pause } from './watch.ts';

export type Settings = {
  /** The tangential pressure that tells the host's pointer events from a person's. */
  mark: number;
  /** Whether a person may be typing. Keys carry no mark. */
  headed: boolean;
  clipboard: boolean;
};

type Order = {
  gesture: 'press' | 'hover' | 'drop' | 'keys' | 'text';
  /** Null for anywhere in this document. */
  target: Element | null;
  /** Sees afterwards that the input had its effect. */
  check?: (() => Promise<void>) | undefined;
};

/**
 * `missed` input was cancelled before the page saw it. Of a `lost` click the page saw the press alone, and ignored it.
 * Both can be sent again; `broken` input cannot.
 */
type Verdict = 'landed' | { missed: string } | { lost: string } | { broken: string };

declare function tabwardenVerdict(verdict: string): void;

const FOLLOWERS = ['mousedown', 'mouseup', 'click', 'auxclick', 'dblclick', 'contextmenu'];

let settings: Settings;
let armed: (Order & { box: Box | undefined; verdict?: Verdict }) | undefined;
/** The events that follow from one press or release share its time stamp. */
let cancelledAt: number | undefined;
let pressCancelled = false;
/** `answered` once the page changes in a handler of the press, or of the focus that it gives. */
let press: { event: Event; answered: boolean } | undefined;
let dragStart: Event | undefined;

const pressObserver = new MutationObserver(() => {
  if (press && press.event.eventPhase !== Event.NONE) press.answered = true;
});

function report(verdict: Verdict): void {
  if (armed) armed.verdict = verdict;
  tabwardenVerdict(JSON.stringify(verdict));
}

function cancel(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
  cancelledAt = event.timeStamp;
}

const elementOfEvent = (event: Event): Element =>
  event.composedPath().find((node) => node instanceof Element) ?? document.documentElement;

function judgePointer(event: Event): Verdict {
  const reached = elementOfEvent(event);
  if (!armed) return { missed: 'another frame came under the pointer' };
  const { target, box } = armed;
  if (!target) return 'landed';
  if (!isWithin(reached, target)) return { missed: `${markup(reached)} came under the pointer` };
  if (!box) return 'landed';
  // A button may grow when it is hovered, but one that travels is not ready.
  const now = boxOf(target);
  const travelled = Math.hypot(now.x - box.x, now.y - box.y) > Math.min(box.width, box.height) / 4;
  return travelled ? { missed: `${markup(target)} is moving` } : 'landed';
}

function onPointerDown(event: PointerEvent): void {
  pressCancelled = false;
  if (event.tangentialPressure !== settings.mark) return;
  // The second press of a double click shares the fate of the first.
  const verdict = armed?.verdict ?? judgePointer(event);
  press = undefined;
  if (!armed?.verdict) {
    report(verdict);
    press = { event, answered: false };
    for (const root of event.composedPath()) {
      if (root instanceof ShadowRoot || root instanceof Document) {
        pressObserver.observe(root, { subtree: true, childList: true, attributes: true });
      }
    }
  }
  pressCancelled = verdict !== 'landed';
  if (pressCancelled) cancel(event);
}

/** A press and a release on different elements make no click, whatever each of them reached. */
function onPointerUp(event: PointerEvent): void {
  pressObserver.disconnect();
  if (event.tangentialPressure !== settings.mark) return;
  const target = armed?.target;
  if (!pressCancelled && press && target && !isWithin(elementOfEvent(event), target)) {
    const box = boxOf(target);
    const moved = box.width > 0 && !contains(box, { x: event.clientX, y: event.clientY });
    if (!press.answered && (moved || !target.isConnected)) {
      pressCancelled = true;
      report({ lost: 'the element moved or was replaced between press and release' });
    } else if (moved || (!press.answered && box.width === 0)) {
      report({ broken: `${markup(target)} went away when it was pressed, so there was no click` });
    }
  }
  if (pressCancelled) cancel(event);
}

function onPointerMove(event: PointerEvent): void {
  if (armed?.gesture === 'hover' && !armed.verdict && event.tangentialPressure === settings.mark)
    report(judgePointer(event));
}

function onFollower(event: Event): void {
  if (pressCancelled && event.timeStamp === cancelledAt) cancel(event);
  else if (event.type === 'mousedown') onPressEffect(event);
}

function onPressEffect(event: Event): void {
  if (press) press.event = event;
}

/** A row of one-time-code boxes, or a field that is redrawn, hands focus on as it is typed into. */
function handsOn(from: Element, to: Element): boolean {
  if (!from.isConnected) return from.localName === to.localName;
  if (!(from instanceof HTMLInputElement && to instanceof HTMLInputElement)) return false;
  const isFull = from.maxLength > 0 && from.value.length >= from.maxLength;
  const isTwin =
    from.cloneNode().isEqualNode(to.cloneNode()) || (from.className !== '' && from.className === to.className);
  return isFull || (isTwin && from.value.length === 1);
}

function judgeKey(): Verdict {
  if (!armed) return { missed: 'another frame took focus' };
  const { target, verdict, gesture } = armed;
  if (verdict && (verdict !== 'landed' || gesture === 'keys')) return verdict;
  const holder = focusedElement() ?? document.documentElement;
  if (!target || holder === target) return 'landed';
  if (!verdict) return { missed: `${markup(holder)} took focus` };
  if (!handsOn(target, holder)) return { broken: `${markup(holder)} took focus part of the way through` };
  armed.target = holder;
  return 'landed';
}

function onKey(event: Event): void {
  if (!armed && settings.headed) return;
  // The modifiers of a click, and the text that a drop inserts, are judged with the pointer.
  if (armed && armed.gesture !== 'keys' && armed.gesture !== 'text') return;
  // A key that navigates or moves focus is released somewhere else, which is no fault.
  const isRelease = event.type === 'keyup';
  const verdict = isRelease && armed ? (armed.verdict ?? 'landed') : judgeKey();
  const isModifier = ['Shift', 'Control', 'Alt', 'Meta'].includes((event as KeyboardEvent).key);
  if (!isRelease && verdict !== armed?.verdict && (armed || !isModifier)) report(verdict);
  if (verdict !== 'landed') cancel(event);
}

function onNavigate(event: NavigateEvent): void {
  // A link such as `mailto:` would start another program, or raise a prompt that blocks all input to the tab.
  if (!/^(https?|about|blob|data|javascript):/.test(event.destination.url)) event.preventDefault();
  // The browser tells of a link's download only some time after the click.
  if (armed && event.downloadRequest !== null) tabwardenVerdict('download');
}

function onClipboard(event: Event): void {
  if (!settings.clipboard) cancel(event);
}

const LISTENERS = Object.entries({
  pointerdown: onPointerDown,
  pointerup: onPointerUp,
  pointermove: onPointerMove,
  ...Object.fromEntries(FOLLOWERS.map((type) => [type, onFollower])),
  keydown: onKey,
  keyup: onKey,
  beforeinput: onKey,
  copy: onClipboard,
  cut: onClipboard,
  paste: onClipboard,
  focus: onPressEffect,
  focusin: onPressEffect,
  dragstart: (event: Event) => (dragStart = event),
}).map(([type, listener]) => [type, (event: Event) => event.isTrusted && listener(event as PointerEvent)] as const);

function listen(): void {
  for (const [type, listener] of LISTENERS) addEventListener(type, listener, true);
}

export function configureGuard(given: Settings): void {
  settings = given;
}

export function guardDocument(): void {
  listen();
  // Chromium skips the capture phase until a listener for it is added during the document's own life.
  addEventListener('tabwarden', () => {}, true);
  navigation.addEventListener('navigate', onNavigate);
  // `document.open()` removes every listener.
  new MutationObserver(listen).observe(document, { childList: true });
}

export const isArmed = (): boolean => armed !== undefined;

export function arm(order: Order): void {
  askedForFrame();
  armed = { ...order, box: order.gesture === 'press' && order.target ? boxOf(order.target) : undefined };
}

export function disarm(): void {
  armed = undefined;
  press = undefined;
}

/** Ends an action. It returns after the timers and frames that the page asked for at once, so that what they do is seen. */
export async function settle(): Promise<void> {
  const order = armed;
  if (order && isScriptless()) report('landed');
  await pause(0);
  await letDraw();
  if (armed === order) disarm();
  if (order?.verdict === 'landed') await order.check?.();
}

/** Whether the last move began a native drag. */
export function dragStarted(): boolean {
  const started = dragStart !== undefined && !dragStart.defaultPrevented;
  dragStart = undefined;
  return started;
}
