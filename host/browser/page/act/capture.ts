// Changes the page for the length of a screenshot or a print, and changes it back.

import { boxOf, member } from '../native.ts';
import { elementOf } from '../registry.ts';
import type { Box } from './geometry.ts';

type Masks = {
  /** Frames that must not be seen, even if they move. */
  frames: number[];
  elements: number[];
  color: string;
  finishAnimations: boolean;
  hideCaret: boolean;
};

/** Where the viewport is in the document, and how large the document is. */
type Layout = { viewport: Box; width: number; height: number };

let undo: (() => void)[] = [];

function override(element: Element | null | undefined, styles: Record<string, string>): void {
  if (!(element instanceof HTMLElement)) return;
  const style = member(element, 'style');
  const before = element.hasAttribute('style') ? style.cssText : null;
  for (const [name, value] of Object.entries(styles)) style.setProperty(name, value, 'important');
  undo.push(() => {
    style.cssText = before ?? '';
    if (before === null) element.removeAttribute('style');
  });
}

function paintOver(element: Element, color: string): void {
  const { x, y, width, height } = boxOf(element);
  const patch = document.createElement('div');
  patch.popover = 'manual';
  patch.style.cssText = `all: initial; position: absolute; left: ${x + scrollX}px; top: ${y + scrollY}px`;
  Object.assign(patch.style, { width: `${width}px`, height: `${height}px`, backgroundColor: color });
  document.documentElement.append(patch);
  patch.showPopover();
  undo.push(() => patch.remove());
}

function stop(animation: Animation): void {
  if (Number.isFinite(animation.effect?.getComputedTiming().endTime)) {
    animation.finish();
  } else {
    animation.cancel();
    undo.push(() => animation.play());
  }
}

export function mask({ frames, elements, color, finishAnimations, hideCaret }: Masks): Layout {
  if (finishAnimations) document.getAnimations().forEach(stop);
  const holder = document.activeElement;
  if (hideCaret && holder?.matches(':read-write')) override(holder, { 'caret-color': 'transparent' });
  for (const id of frames) override(elementOf(id), { transition: 'none', opacity: '0' });
  for (const element of [...frames, ...elements].map(elementOf)) if (element) paintOver(element, color);
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  const viewport = { x: scrollX, y: scrollY, width: innerWidth, height: innerHeight };
  return { viewport, width: Math.max(scrollWidth, innerWidth), height: Math.max(scrollHeight, innerHeight) };
}

export function unmask(): void {
  for (const step of undo.reverse()) step();
  undo = [];
}
