// Waits for events. Waits for elements and documents are the host's.

import type * as api from 'tabwarden';
import { BrowserError, TimeoutError } from '../runtime/errors.ts';
import { clearTimeout, setTimeout } from '../runtime/timers.ts';
import { list } from './arguments.ts';
import { duration } from './timeouts.ts';

/** A wait with no timeout still needs a timer, or the run would look finished. */
const FOREVER = 2 ** 31 - 1;

type Wait = { source: object; blocked: Set<string>; abandon(reason: string): void };
const waits = new Set<Wait>();

/** Notes what the policy stopped, as evidence for any wait that then times out. */
export function noteBlocked(reason: string): void {
  for (const wait of waits) wait.blocked.add(reason);
}

/** Fails the waits on a page or context that can report no more events. */
export function abandonWaits(source: object, reason: string): void {
  for (const wait of waits) if (wait.source === source) wait.abandon(reason);
}

export type EventWait<Value> = { what: string; timeout: number; predicate?: api.Predicate<Value> };

/** Gives the first value of `events` that passes the predicate. */
export function nextEvent<Events, Name extends keyof Events>(
  source: api.Emitter<Events> & { isClosed(): boolean },
  events: Name | Name[],
  { what, timeout, predicate = () => true }: EventWait<Events[Name]>,
): Promise<Events[Name]> {
  const { stack } = new Error();
  const { promise, resolve, reject } = Promise.withResolvers<Events[Name]>();
  const delay = duration(timeout) || FOREVER;

  const finish = <Result>(settle: (result: Result) => void, result: Result) => {
    for (const event of list(events)) source.off(event, listener);
    clearTimeout(timer);
    waits.delete(wait);
    settle(result);
  };
  const fail = (error: BrowserError) => finish(reject, Object.assign(error, { stack }));
  const listener = async (value: Events[Name]) => {
    try {
      const verdict = predicate(value);
      // Awaiting a plain `true` would let a `close` event abandon its own wait.
      if (verdict === true || (await verdict)) finish(resolve, value);
    } catch (error) {
      finish(reject, error);
    }
  };
  const wait: Wait = {
    source,
    blocked: new Set(),
    abandon: (reason) => fail(new BrowserError(`waiting for ${what} failed: ${reason}`, 'closed')),
  };

  for (const event of list(events)) source.on(event, listener);
  waits.add(wait);
  const timer = setTimeout(() => {
    const evidence = [...wait.blocked].map((reason) => `\n  ${reason}`).join('');
    fail(new TimeoutError(`waiting for ${what} timed out after ${timeout / 1000} s${evidence}`));
  }, delay);
  if (source.isClosed()) wait.abandon('it is closed already');
  return promise;
}

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, duration(milliseconds)));
}
