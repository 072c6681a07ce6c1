import type * as api from 'tabwarden';
import { refuseOptions } from './arguments.ts';
import type { BrowserContext } from './context.ts';
import { emitting, type Offered } from './emitter.ts';
import type { Constructor } from './handle.ts';
import { Router } from './route.ts';
import type { Timeouts } from './timeouts.ts';
import { nextEvent } from './waits.ts';

export const SHARED_EVENTS: Offered<api.SharedEvents> = {
  console: 'console',
  dialog: 'dialog',
  download: null,
  framenavigated: null,
  request: 'network',
  requestfailed: 'network',
  requestfinished: 'network',
  response: 'network',
};

/** Adds what pages and contexts share: events, default timeouts and routes. */
export function configurable<Events, Base extends Constructor<object>>(base: Base, offered: Offered<Events>) {
  abstract class Configurable extends emitting<Events, Base>(base, offered) {
    abstract readonly timeouts: Timeouts;
    readonly router = new Router();

    abstract context(): BrowserContext;
    abstract isClosed(): boolean;

    async waitForEvent<Name extends keyof Events>(event: Name, given: api.EventOptions<Events[Name]> = {}) {
      const { predicate, timeout, ...unknown } = typeof given === 'function' ? { predicate: given } : given;
      refuseOptions(unknown);
      const what = `the event '${String(event)}'`;
      return nextEvent<Events, Name>(this, event, { what, predicate, timeout: timeout ?? this.timeouts.action });
    }

    setDefaultTimeout(milliseconds: number): void {
      this.timeouts.action = milliseconds;
    }

    setDefaultNavigationTimeout(milliseconds: number): void {
      this.timeouts.navigation = milliseconds;
    }

    async route(url: api.UrlMatch, handler: api.RouteHandler, { times, ...unknown }: { times?: number } = {}) {
      refuseOptions(unknown);
      this.router.add(this.context(), url, handler, times);
      await this.context().intercept();
    }

    async unroute(url: api.UrlMatch, handler?: api.RouteHandler): Promise<void> {
      this.router.remove(url, handler);
      await this.context().intercept();
    }

    async unrouteAll({ behavior, ...unknown }: { behavior?: string } = {}): Promise<void> {
      refuseOptions(unknown);
      await Promise.all([this.router.clear(behavior), this.context().intercept()]);
    }
  }
  return Configurable;
}
