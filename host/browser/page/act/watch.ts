// Waits for the page to change.

/** In a frame that may not run scripts, no listener or timer is called, not even ours. */
export const isScriptless = (): boolean => matchMedia('(scripting: none)').matches;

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

let next: Promise<void> | undefined;

/** Starts watching at the moment of a failed attempt, so that no change before the host's `changed` is lost. */
export function watch(): void {
  next ??= new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      observer.disconnect();
      next = undefined;
      resolve();
    });
    observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  });
}

export const changed = (): Promise<void> | undefined => next;

/** Gives a page that answers input a little late the time to do so. */
export async function soon(condition: () => boolean): Promise<boolean> {
  for (let tries = 0; tries < 25 && !condition(); tries++) await pause(20);
  return condition();
}
