// What a page's events carry: dialogs, downloads, file choosers, console messages and errors.

import type * as events from 'tabwarden:browser/events@0.1.0';
import { saveDownload } from 'tabwarden:browser/files@0.1.0';
import { acceptDialog } from 'tabwarden:browser/input@0.1.0';
import { dismissDialog } from 'tabwarden:browser/navigate@0.1.0';
import { downloadBody } from 'tabwarden:browser/read@0.1.0';
import type * as host from 'tabwarden:browser/types@0.1.0';
import type * as api from 'tabwarden';
import type { Buffer } from '../runtime/buffer.ts';
import { BrowserError } from '../runtime/errors.ts';
import { settle } from '../runtime/loop.ts';
import { options } from '../runtime/options.ts';
import { optionalString, string } from './arguments.ts';
import { invalid } from './errors.ts';
import { buffer } from './files.ts';
import { ElementHandle } from './handle.ts';
import type { Page } from './page.ts';

abstract class Notice<Details> {
  readonly #page: Page;
  protected readonly details: Details;

  constructor(page: Page, details: Details) {
    this.#page = page;
    this.details = details;
  }

  page(): Page {
    return this.#page;
  }
}

export class Dialog extends Notice<host.Dialog> implements api.Dialog {
  #answered = false;

  type(): string {
    return this.details.kind;
  }

  message(): string {
    return this.details.message;
  }

  defaultValue(): string {
    return this.details.defaultValue;
  }

  accept(promptText?: string): Promise<void> {
    return this.#answer((tab) => acceptDialog(tab, optionalString(promptText, 'promptText')));
  }

  dismiss(): Promise<void> {
    return this.#answer(dismissDialog);
  }

  /** The host answers whichever dialog is open, so a second answer could land on the next one. */
  async #answer(start: (tab: number) => host.Pending<void>): Promise<void> {
    if (this.#answered) throw invalid('the dialog is already handled');
    const answering = start(this.page().id);
    this.#answered = true;
    try {
      await settle(answering);
    } catch (error) {
      this.#answered = false;
      throw error;
    }
  }
}

/** A download takes as long as it takes. */
const UNTIMED = options({ timeout: 0 });

export class Download extends Notice<events.Download> implements api.Download {
  #path: Promise<string> | undefined;

  url(): string {
    return this.details.url;
  }

  suggestedFilename(): string {
    return this.details.suggestedName;
  }

  async body(): Promise<Buffer> {
    return buffer(await settle(downloadBody(this.details.download, UNTIMED)));
  }

  async createReadStream(): Promise<ReadStream> {
    return new ReadStream(await this.body());
  }

  async failure(): Promise<string | null> {
    try {
      await this.body();
      return null;
    } catch (error) {
      if (error instanceof BrowserError && error.code === 'network') return error.message;
      throw error;
    }
  }

  async saveAs(path: string): Promise<void> {
    await settle(saveDownload(this.details.download, string(path, 'path'), UNTIMED));
  }

  path(): Promise<string> {
    this.#path ??= settle(saveDownload(this.details.download, null, UNTIMED));
    return this.#path;
  }
}

/** As much of Node's readable stream as `for await` needs. */
export class ReadStream implements AsyncIterable<Buffer> {
  readonly #content: Buffer;

  constructor(content: Buffer) {
    this.#content = content;
  }

  async *[Symbol.asyncIterator](): AsyncIterator<Buffer> {
    yield this.#content;
  }
}

export class FileChooser extends Notice<events.FileChooser> implements api.FileChooser {
  isMultiple(): boolean {
    return this.details.multiple;
  }

  element(): ElementHandle {
    return new ElementHandle(this.page(), '', this.details.selector);
  }

  setFiles(files: api.Files, given?: api.InputOptions): Promise<void> {
    return this.element().setInputFiles(files, given);
  }
}

export class ConsoleMessage extends Notice<events.ConsoleMessage> implements api.ConsoleMessage {
  type(): string {
    return this.details.level;
  }

  text(): string {
    return this.details.text;
  }
}

export class WebError extends Notice<Error> implements api.WebError {
  error(): Error {
    return this.details;
  }
}
