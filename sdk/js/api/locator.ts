import * as input from 'tabwarden:browser/input@0.1.0';
import * as read from 'tabwarden:browser/read@0.1.0';
import type { Matches } from 'tabwarden:browser/types@0.1.0';
import type * as api from 'tabwarden';
import { settle } from '../runtime/loop.ts';
import { boolean, number, refuseOptions } from './arguments.ts';
import { SingleElement, WAITS_ANYWAY } from './element.ts';
import { invalid } from './errors.ts';
import { evaluate, UNTIMED } from './evaluate.ts';
import { Finder } from './finder.ts';
import { ElementHandle } from './handle.ts';
import type { Page } from './page.ts';
import { byText, chain, quote } from './selector.ts';

export class Locator extends SingleElement implements api.Locator {
  #description: string | null = null;

  filter({ hasText, hasNotText, has, hasNot, visible, ...unknown }: api.FilterOptions = {}): Locator {
    refuseOptions(unknown);
    const parts = [
      hasText && byText('has-text', hasText),
      hasNotText && byText('has-not-text', hasNotText),
      has && `has=${quote(this.inner(has))}`,
      hasNot && `has-not=${quote(this.inner(hasNot))}`,
      visible !== undefined && `visible=${boolean(visible, 'visible')}`,
    ];
    return this.extend(parts.filter(Boolean).join(' >> '));
  }

  visible(): Locator {
    return this.filter({ visible: true });
  }

  and(other: api.Locator): Locator {
    return this.extend(`and=${quote(this.inner(other))}`);
  }

  or(other: api.Locator): Locator {
    return this.extend(`or=${quote(this.inner(other))}`);
  }

  first(): Locator {
    return this.nth(0);
  }

  last(): Locator {
    return this.nth(-1);
  }

  nth(index: number): Locator {
    return this.extend(`nth=${number(Number(index), 'index')}`);
  }

  describe(description: string): Locator {
    const described = this.extend('');
    described.#description = description;
    return described;
  }

  description(): string | null {
    return this.#description;
  }

  override toString(): string {
    return this.#description ?? `locator(${quote(this.selector)})`;
  }

  contentFrame(): FrameLocator {
    return new FrameLocator(this);
  }

  page(): Page {
    return this.home;
  }

  /** Counts the matches now, and reads one of the host's properties of each, or of the first `limit`. */
  query(property: string, limit?: number): Promise<Matches> {
    return settle(read.query(this.home.id, this.selector, property, this.timed(null, { limit })));
  }

  async #readAll(property: string): Promise<string[]> {
    return (await this.query(property)).values.map((value) => value ?? '');
  }

  async count(): Promise<number> {
    return (await this.query('textContent', 0)).count;
  }

  async all(): Promise<Locator[]> {
    return Array.from({ length: await this.count() }, (_, index) => this.nth(index));
  }

  allInnerTexts(): Promise<string[]> {
    return this.#readAll('innerText');
  }

  allTextContents(): Promise<string[]> {
    return this.#readAll('textContent');
  }

  elementHandle(given?: api.Timeout): Promise<ElementHandle> {
    return ElementHandle.find(this, given);
  }

  async elementHandles(): Promise<ElementHandle[]> {
    return (await this.#readAll('ref')).map((ref) => ElementHandle.of(this.home, ref));
  }

  async waitFor({ state = 'visible', ...given }: api.WaitOptions = {}): Promise<void> {
    await this.until(state, given);
  }

  clear(given?: api.ForceOptions): Promise<void> {
    return this.fill('', given);
  }

  pressSequentially(text: string, given?: api.KeyOptions): Promise<void> {
    return this.type(text, given);
  }

  async blur(given?: api.Timeout): Promise<void> {
    await settle(input.blur(this.home.id, this.selector, this.timed(given)));
  }

  async dragTo(target: api.Locator, given?: api.DragOptions): Promise<void> {
    if (!(target instanceof Locator) || target.home !== this.home) throw invalid('expected a locator of the same page');
    await settle(input.drag(this.home.id, this.selector, target.selector, this.timed(given, WAITS_ANYWAY)));
  }

  evaluateAll<Result>(code: unknown, arg?: unknown): Promise<Result> {
    return evaluate(this, code, arg, { ...UNTIMED, all: true });
  }
}

export class FrameLocator extends Finder implements api.FrameLocator {
  readonly home: Page;
  readonly #owner: Locator;

  constructor(owner: Locator) {
    super(chain(owner.selector, 'enter-frame'), '');
    this.home = owner.home;
    this.#owner = owner;
  }

  owner(): Locator {
    return this.#owner;
  }

  first(): FrameLocator {
    return this.nth(0);
  }

  last(): FrameLocator {
    return this.nth(-1);
  }

  nth(index: number): FrameLocator {
    return this.#owner.nth(index).contentFrame();
  }
}
