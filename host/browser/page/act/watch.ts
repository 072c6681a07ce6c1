// Waits for the page to change.

import { isScriptless } from '../native.ts';
import { treesUnder } from '../tree.ts';

export function pause(milliseconds: number): Promise<void> {
  return new Promise((resume) => (isScriptless() ? resume() : setTimeout(resume, milliseconds)));
}

/** Frames that are out of sight are never drawn, so the wait has an end of its own. */
export function nextFrame(): Promise<unknown> {
  return Promise.race([new Promise(requestAnimationFrame), pause(window === top ? 1000 : 250)]);
}

let lastRequest = 0;

/** Whether the page has asked for an animation frame since the last call. All worlds draw on one series of ids. */
export function askedForFrame(): boolean {
  const before = lastRequest;
  lastRequest = requestAnimationFrame(() => {});
  cancelAnimationFrame(lastRequest);
  return lastRequest > before + 1;
}

/** Lets a page that answers input on the next frame, or on the one after, do so. */
export async function letDraw(): Promise<void> {
  for (let frames = 0; frames < 2 && askedForFrame(); frames++) {
    lastRequest++;
    await nextFrame();
  }
}

let next: (PromiseWithResolvers<void> & { observer: MutationObserver }) | undefined;

function wake(): void {
  next?.observer.disconnect();
  next?.resolve();
  next = undefined;
}

/** Starts watching at the moment of a failed attempt, so that no change before the host's `changed` is lost. */
export function watch(until: Promise<unknown> | undefined): void {
  next ??= { ...Promise.withResolvers(), observer: new MutationObserver(wake) };
  for (const tree of treesUnder(document)) {
    next.observer.observe(tree, { subtree: true, childList: true, attributes: true, characterData: true });
  }
  until?.then(wake);
}

export const changed = (): Promise<void> | undefined => next?.promise;

/** Gives a page that answers input a little late the time to do so. */
export async function soon(condition: () => boolean): Promise<boolean> {
  for (let tries = 0; tries < 25 && !condition(); tries++) await pause(20);
  return condition();
}
