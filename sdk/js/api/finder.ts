import * as model from 'tabwarden:browser/model@0.1.0';
import * as read from 'tabwarden:browser/read@0.1.0';
import type { Excerpt, Options } from 'tabwarden:browser/types@0.1.0';
import type * as api from 'tabwarden';
import { settle } from '../runtime/loop.ts';
import { options } from '../runtime/options.ts';
import { invalid } from './errors.ts';
import type { FrameLocator, Locator } from './locator.ts';
import type { Page } from './page.ts';
import { byRole, byTestId, byText, chain, written } from './selector.ts';

/** A document or some of its elements: what pages, frames, locators and handles all search and read. */
export abstract class Finder implements api.Finder {
  abstract readonly home: Page;
  /** Selects the document. It is empty for the main one. */
  readonly root: string;
  /** Selects elements in that document. It is empty for the document itself. */
  readonly path: string;
  readonly selector: string;

  constructor(root: string, path: string) {
    this.root = root;
    this.path = path;
    this.selector = chain(root, path);
  }

  /** The host's form of the options `given`, with the default timeout. */
  timed(given?: api.Timeout | null, extra?: object): Options {
    return options({ ...given, ...extra, timeout: given?.timeout ?? this.home.timeouts.action });
  }

  /** Reads one of the host's properties, such as `innerText` or `css:color`. */
  read(property: string, given?: api.Timeout): Promise<string | null> {
    return settle(read.get(this.home.id, this.selector, property, this.timed(given)));
  }

  protected extend(part: string): Locator {
    return this.home.locate(this.root, chain(this.path, part));
  }

  /** The selector of `other`, for use inside this one's. */
  protected inner(other: api.Locator): string {
    if (!(other instanceof Finder) || !other.path) throw invalid('expected a locator');
    if (other.home !== this.home || (other.root && other.root !== this.root)) {
      throw invalid('locators must belong to the same frame to be combined');
    }
    return other.path;
  }

  locator(selector: string | api.Locator, filters?: api.FilterOptions): Locator {
    const found = this.extend(selector instanceof Finder ? this.inner(selector as api.Locator) : written(selector));
    return filters ? found.filter(filters) : found;
  }

  frameLocator(selector: string): FrameLocator {
    return this.locator(selector).contentFrame();
  }

  getByRole(role: string, given?: api.RoleOptions): Locator {
    return this.extend(byRole(role, given));
  }

  getByText(text: api.TextMatch, given?: api.Exact): Locator {
    return this.extend(byText('text', text, given));
  }

  getByLabel(text: api.TextMatch, given?: api.Exact): Locator {
    return this.extend(byText('label', text, given));
  }

  getByPlaceholder(text: api.TextMatch, given?: api.Exact): Locator {
    return this.extend(byText('placeholder', text, given));
  }

  getByAltText(text: api.TextMatch, given?: api.Exact): Locator {
    return this.extend(byText('alt', text, given));
  }

  getByTitle(text: api.TextMatch, given?: api.Exact): Locator {
    return this.extend(byText('title', text, given));
  }

  getByTestId(testId: api.TextMatch): Locator {
    return this.extend(byTestId(testId));
  }

  async ariaSnapshot(given?: api.Timeout): Promise<string> {
    const outline = await settle(read.snapshot(this.home.id, this.selector, this.timed(given, { aria: true })));
    if (outline.nextOffset !== null) throw invalid('the snapshot is too long for one string: use snapshot({ offset })');
    return outline.text;
  }

  async snapshot(given?: api.Range): Promise<api.Excerpt> {
    return excerpt(await settle(read.snapshot(this.home.id, this.selector, this.timed(given))));
  }

  async text(given?: api.Range): Promise<api.Excerpt> {
    return excerpt(await settle(read.text(this.home.id, this.selector, this.timed(given))));
  }

  async markdown(given?: api.Range): Promise<api.Excerpt> {
    return excerpt(await settle(read.markdown(this.home.id, this.selector, this.timed(given))));
  }

  async extract<Value>(schema: object, given?: api.ExtractOptions): Promise<api.Extracted<Value>> {
    const json = JSON.stringify(schema) ?? 'null';
    // The page's default timeout is for actions, and too short for a model.
    return JSON.parse(await settle(model.extract(this.home.id, this.selector, json, options({ ...given }))));
  }

  async links(given?: api.Timeout): Promise<api.Link[]> {
    return settle(read.links(this.home.id, this.selector, this.timed(given)));
  }

  async tables(given?: api.Timeout): Promise<api.Table[]> {
    return settle(read.tables(this.home.id, this.selector, this.timed(given)));
  }

  async formState(given?: api.Timeout): Promise<api.FormState> {
    const { fields, errors } = await settle(read.form(this.home.id, this.selector, this.timed(given)));
    return { fields: fields.map(({ kind, ...field }) => ({ ...field, type: kind })), errors };
  }
}

function excerpt({ text, length, nextOffset }: Excerpt): api.Excerpt {
  return { text, length, truncated: nextOffset !== null, nextOffset };
}
