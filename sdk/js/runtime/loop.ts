// The event loop. The host calls `turn` whenever no promise job is left to run.

import * as events from 'tabwarden:browser/events@0.1.0';
import type { Pending } from 'tabwarden:browser/types@0.1.0';
import { fromHost } from './errors.ts';
import { nextTimer, runTimer, timersKeepAlive } from './timers.ts';

const operations = new Map<number, () => void>();
const handlers: ((event: events.Event) => void)[] = [];

/** Whether any operation has ended. */
export let hasOperated = false;

function take<T>(pending: Pending<T>, caller?: Error): T {
  hasOperated = true;
  try {
    return pending.wait();
  } catch (thrown) {
    throw fromHost(thrown, caller);
  } finally {
    pending[Symbol.dispose]();
  }
}

/** Blocks until an operation ends, and gives its result. Events that arrive meanwhile are handled later. */
export function now<T>(pending: Pending<T>): T {
  return take(pending);
}

/** Gives an operation's result once it ends. A failure has the stack of this call, or that of `caller`. */
export function settle<T>(pending: Pending<T>, caller = new Error()): Promise<T> {
  return new Promise((resolve, reject) => {
    operations.set(pending.id(), () => {
      try {
        resolve(take(pending, caller));
      } catch (error) {
        reject(error);
      }
    });
  });
}

/** Calls `handler` with every later event. */
export function onEvent(handler: (event: events.Event) => void): void {
  handlers.push(handler);
}

/** Whether no operation or timer is outstanding. */
export function idle(): boolean {
  return operations.size === 0 && !timersKeepAlive();
}

/** Blocks until an operation, an event or a timer is ready, and handles that one. */
export function turn(): void {
  const timer = nextTimer();
  const ready = events.next(timer ? Math.max(0, timer.due - events.now()) : null);
  if (ready.tag === 'ended') {
    const finish = operations.get(ready.val);
    operations.delete(ready.val);
    finish?.();
  } else if (ready.tag === 'event') {
    for (const handler of handlers) handler(ready.val);
  } else if (timer) {
    runTimer(timer);
  }
}
