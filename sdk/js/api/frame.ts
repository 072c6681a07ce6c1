import * as read from 'tabwarden:browser/read@0.1.0';
import type { FrameInfo } from 'tabwarden:browser/types@0.1.0';
import type * as api from 'tabwarden';
import { now } from '../runtime/loop.ts';
import { recover } from './errors.ts';
import type { Page } from './page.ts';
import { Scope } from './scope.ts';

export class Frame extends Scope implements api.Frame {
  readonly home: Page;
  readonly #tree: FrameTree;
  /** What the host last said of it, which outlives the frame. */
  info: FrameInfo;
  /** The URL of the last navigation event. The host may be further on already. */
  reportedUrl = '';

  constructor(home: Page, tree: FrameTree, info: FrameInfo) {
    super(info.parent === null ? '' : `frame=${info.id}`, '');
    this.home = home;
    this.#tree = tree;
    this.info = info;
  }

  protected ownFrame(): Frame {
    return this;
  }

  url(): string {
    this.#tree.list();
    return this.info.url;
  }

  name(): string {
    return this.info.name;
  }

  page(): Page {
    return this.home;
  }

  parentFrame(): Frame | null {
    return this.info.parent === null ? null : (this.#tree.find(this.info.parent) ?? null);
  }

  childFrames(): Frame[] {
    return this.#tree.list().filter((frame) => frame.info.parent === this.info.id);
  }

  isDetached(): boolean {
    return !this.#tree.list().includes(this);
  }
}

/** A page's frames, with one object for each. */
export class FrameTree {
  readonly #page: Page;
  readonly #known = new Map<number, Frame>();
  readonly main: Frame;

  constructor(page: Page) {
    this.#page = page;
    // A popup may have closed by the time that it is reported.
    this.main = this.list()[0] ?? new Frame(page, this, { id: 0, parent: null, url: 'about:blank', name: '' });
  }

  /** Asks the host, which answers from its own state. A closed page has no frames. */
  list(): Frame[] {
    try {
      return now(read.frames(this.#page.id)).map((info) => this.#update(info));
    } catch (error) {
      return recover(['closed'], [])(error);
    }
  }

  find(id: number): Frame | undefined {
    if (!this.#known.has(id)) this.list();
    return this.#known.get(id);
  }

  #update(info: FrameInfo): Frame {
    const frame = this.#known.get(info.id) ?? new Frame(this.#page, this, info);
    this.#known.set(info.id, frame);
    frame.info = info;
    return frame;
  }
}
