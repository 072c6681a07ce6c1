// Decides whether an element may be moving. Frames are waited for on evidence alone, as they cost more than a click.

import { markup } from '../describe.ts';
import { boxOf, member, treeOf } from '../native.ts';
import { isWithin, sameBox } from './geometry.ts';
import { isArmed } from './guard.ts';
import { NotYet } from './target.ts';
import { nextFrame, pause } from './watch.ts';

const RECENT_MS = 100;
const LONGEST_AWAITED_ANIMATION_MS = 3000;
const MOVES_ITSELF = /^(transform|translate|rotate|scale|zoom|left|right|top|bottom|inset|offset[-A-Z])/;
const MOVES_OTHERS = /^(margin|padding|flex|grid|font-?size|(min|max)?-?(width|height|block-?size|inline-?size))/i;

const restyledAt = new WeakMap<Node, number>();
let layoutChangedAt = Number.NEGATIVE_INFINITY;
let scrollsInARow = 0;
let scrolledAt = Number.NEGATIVE_INFINITY;

const isRecent = (time: number | undefined): boolean => time !== undefined && performance.now() - time < RECENT_MS;

function noteScroll(): void {
  scrollsInARow = isRecent(scrolledAt) ? scrollsInARow + 1 : 1;
  scrolledAt = performance.now();
}

export function watchMotion(): void {
  new MutationObserver((records) => {
    const now = performance.now();
    for (const { target } of records) {
      const properties = [...(member(target as HTMLElement, 'style') ?? [])];
      const movesOthers = properties.some((name) => MOVES_OTHERS.test(name));
      if (movesOthers || properties.some((name) => MOVES_ITSELF.test(name))) restyledAt.set(target, now);
      // One change in answer to our own input is not an animation.
      if (movesOthers && !isArmed()) layoutChangedAt = now;
    }
  }).observe(document, { subtree: true, attributeFilter: ['style'] });

  addEventListener('scroll', noteScroll, { capture: true, passive: true });
}

/** Our own scrolling is instant, and no sign of more to come. */
export function noteOwnScroll(): void {
  scrollsInARow = 0;
}

function runningAnimations(element: Element): Animation[] {
  const all = document.getAnimations();
  for (let root = treeOf(element); root instanceof ShadowRoot; root = treeOf(root.host)) {
    all.push(...root.getAnimations());
  }
  return all.filter((animation) => animation.playState === 'running');
}

function mayBeMoving(element: Element): boolean {
  let suspect = isRecent(layoutChangedAt) || (scrollsInARow > 1 && isRecent(scrolledAt));
  for (const { effect } of runningAnimations(element)) {
    if (!(effect instanceof KeyframeEffect) || !effect.target || effect.pseudoElement) continue;
    const properties = effect.getKeyframes().flatMap(Object.keys);
    const movesOthers = properties.some((name) => MOVES_OTHERS.test(name));
    const movesIt =
      (movesOthers || properties.some((name) => MOVES_ITSELF.test(name))) && isWithin(element, effect.target);
    const { endTime, localTime } = effect.getComputedTiming();
    // An animation that eases in looks still at first, so a short one is waited out.
    const left = Number(endTime) - Number(localTime);
    if (movesIt && left < LONGEST_AWAITED_ANIMATION_MS) {
      throw new NotYet(`${markup(element)} is moving`, { until: pause(left).then(nextFrame) });
    }
    suspect ||= movesIt || movesOthers;
  }
  return suspect || isWithin(element, (ancestor) => isRecent(restyledAt.get(ancestor)));
}

/** Passes if the element is still. With `suspect`, or other evidence, that takes two frames to see. */
export async function requireStill(element: Element, suspect: boolean): Promise<void> {
  if (!mayBeMoving(element) && !suspect) return;
  const before = boxOf(element);
  await nextFrame();
  await nextFrame();
  if (!element.isConnected) throw new NotYet('the page keeps replacing the element');
  if (!sameBox(before, boxOf(element))) throw new NotYet(`${markup(element)} is moving`);
}
