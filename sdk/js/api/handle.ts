import * as read from 'tabwarden:browser/read@0.1.0';
import type * as api from 'tabwarden';
import { settle } from '../runtime/loop.ts';
import { refuseOptions, string } from './arguments.ts';
import { SingleElement } from './element.ts';
import { inSteps, invalid, recover } from './errors.ts';
import { evaluate, UNTIMED } from './evaluate.ts';
import type { Finder } from './finder.ts';
import type { Frame } from './frame.ts';
import type { Locator } from './locator.ts';
import type { Page } from './page.ts';
import { countdown } from './timeouts.ts';
import { JSHandle } from './values.ts';

// biome-ignore lint/suspicious/noExplicitAny: TypeScript requires this of a mixin's base
export type Constructor<Instance> = abstract new (...args: any[]) => Instance;

/** Adds `$` and its kin, which pages, frames and element handles have. */
export function findingHandles<Base extends Constructor<Finder>>(base: Base) {
  abstract class HandleFinder extends base implements api.HandleFinder {
    /** Where a selector is given in place of a locator, it means its first match unless `strict`. */
    pick(selector: string, strict = this.home.context().strictSelectors): Locator {
      return strict ? this.locator(selector) : this.locator(selector).first();
    }

    async $(selector: string, { strict, ...unknown }: api.Strict = {}): Promise<ElementHandle | null> {
      refuseOptions(unknown);
      const locator = this.pick(selector, strict);
      return inSteps(async () => {
        const [first, second] = await locator.elementHandles();
        // The host words the error for several matches.
        return second ? locator.elementHandle() : (first ?? null);
      });
    }

    async $$(selector: string): Promise<ElementHandle[]> {
      return this.locator(selector).elementHandles();
    }

    $eval<Result>(selector: string, code: unknown, arg?: unknown): Promise<Result> {
      return inSteps(async () => {
        const element = await this.$(selector);
        if (!element) throw invalid(`no element matches the selector ${selector}`);
        return evaluate(element, code, arg, UNTIMED);
      });
    }

    async $$eval<Result>(selector: string, code: unknown, arg?: unknown): Promise<Result> {
      return this.locator(selector).evaluateAll(code, arg);
    }

    waitForSelector(selector: string, given?: api.PresenceOptions): Promise<ElementHandle>;
    waitForSelector(selector: string, given?: api.WaitOptions & api.Strict): Promise<ElementHandle | null>;
    async waitForSelector(
      selector: string,
      { strict, state = 'visible', ...given }: api.WaitOptions & api.Strict = {},
    ): Promise<ElementHandle | null> {
      const locator = this.pick(selector, strict);
      const left = countdown(given.timeout ?? this.home.timeouts.action);
      return inSteps(async () => {
        await locator.until(state, given);
        return state === 'hidden' || state === 'detached' ? null : locator.elementHandle({ timeout: left() });
      });
    }
  }
  return HandleFinder;
}

/** One element, named by its ref. */
export class ElementHandle extends findingHandles(SingleElement) implements api.ElementHandle {
  static async find(target: Finder, given?: api.Timeout): Promise<ElementHandle> {
    const ref = await settle(read.find(target.home.id, target.selector, target.timed(given)));
    return ElementHandle.of(target.home, ref);
  }

  static of(home: Page, ref: string): ElementHandle {
    return new ElementHandle(home, '', `ref=${ref}`);
  }

  override isVisible(given?: api.Timeout): Promise<boolean> {
    return super.isVisible(given).catch(recover(['stale'], false));
  }

  async waitForElementState(state: string, given?: api.Timeout): Promise<void> {
    await this.until(state, given).catch(recover(state === 'hidden' ? ['stale'] : [], undefined));
  }

  /** An element has one ref however it is reached, so the frame whose root has the same ref is this one's. */
  async contentFrame(): Promise<Frame | null> {
    const rootOf = (document: Finder) => document.locator(':root').read('ref');
    const wanted = await rootOf(this.extend('').contentFrame()).catch(recover(['invalid'], null));
    if (wanted === null) return null;
    for (const frame of this.home.frames()) {
      if (wanted === (await rootOf(frame).catch(recover(['denied', 'closed'], null)))) return frame;
    }
    return null;
  }

  /** The property comes as a copy, as the results of `evaluate` do. */
  async getProperty(name: string): Promise<JSHandle<unknown>> {
    return new JSHandle(await evaluate(this, '(element, name) => element[name]', string(name, 'name'), UNTIMED));
  }

  asElement(): this {
    return this;
  }

  /** A ref holds nothing alive, so there is nothing to free. */
  async dispose(): Promise<void> {}
}
