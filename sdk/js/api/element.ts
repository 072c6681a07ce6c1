import { dispatchEvent } from 'tabwarden:browser/eval@0.1.0';
import * as input from 'tabwarden:browser/input@0.1.0';
import * as read from 'tabwarden:browser/read@0.1.0';
import * as upload from 'tabwarden:browser/upload@0.1.0';
import type * as api from 'tabwarden';
import { settle } from '../runtime/loop.ts';
import { boolean, bytes, list, natural, optionalString, refuseOptions, string } from './arguments.ts';
import { screenshot } from './capture.ts';
import { evaluate } from './evaluate.ts';
import { Finder } from './finder.ts';
import type { Page } from './page.ts';
import { encode } from './values.ts';

/** Leaves out `noWaitAfter` where the host has no such option. It would only spare a wait. */
export const WAITS_ANYWAY = { noWaitAfter: undefined };

/** The actions and reads that locators and element handles share. */
export abstract class SingleElement extends Finder implements api.SingleElement {
  readonly home: Page;

  constructor(home: Page, root: string, path: string) {
    super(root, path);
    this.home = home;
  }

  /** Tests one of the host's states, such as `visible` or `focused`. */
  is(state: string, given?: api.Timeout): Promise<boolean> {
    return settle(read.is(this.home.id, this.selector, state, this.timed(given)));
  }

  /** Waits for one of the host's states. */
  until(state: string, given?: api.Timeout): Promise<void> {
    return settle(read.waitFor(this.home.id, this.selector, string(state, 'state'), this.timed(given)));
  }

  async click(given?: api.ClickOptions): Promise<void> {
    await settle(input.click(this.home.id, this.selector, this.timed(given)));
  }

  dblclick(given?: api.ClickOptions): Promise<void> {
    return this.click({ ...given, clickCount: 2 });
  }

  async hover(given?: api.HoverOptions): Promise<void> {
    await settle(input.hover(this.home.id, this.selector, this.timed(given)));
  }

  check(given?: api.CheckOptions): Promise<void> {
    return this.setChecked(true, given);
  }

  uncheck(given?: api.CheckOptions): Promise<void> {
    return this.setChecked(false, given);
  }

  async setChecked(checked: boolean, given?: api.CheckOptions): Promise<void> {
    await settle(input.setChecked(this.home.id, this.selector, boolean(checked, 'checked'), this.timed(given)));
  }

  async fill(value: string, given?: api.ForceOptions): Promise<void> {
    await settle(input.fill(this.home.id, this.selector, string(value, 'value'), this.timed(given, WAITS_ANYWAY)));
  }

  async type(text: string, given?: api.KeyOptions): Promise<void> {
    await settle(input.typeText(this.home.id, this.selector, string(text, 'text'), this.timed(given, WAITS_ANYWAY)));
  }

  async press(key: string, given?: api.KeyOptions): Promise<void> {
    await settle(input.press(this.home.id, this.selector, string(key, 'key'), this.timed(given, WAITS_ANYWAY)));
  }

  async selectOption(values: api.Choices, given?: api.ForceOptions): Promise<string[]> {
    const caller = new Error();
    const choices = await Promise.all(list(values ?? []).map(choice));
    return settle(input.select(this.home.id, this.selector, choices, this.timed(given, WAITS_ANYWAY)), caller);
  }

  async setInputFiles(files: api.Files, given?: api.InputOptions): Promise<void> {
    await settle(upload.setFiles(this.home.id, this.selector, list(files).map(file), this.timed(given, WAITS_ANYWAY)));
  }

  async focus(given?: api.Timeout): Promise<void> {
    await settle(input.focus(this.home.id, this.selector, this.timed(given)));
  }

  async selectText(given?: api.Timeout): Promise<void> {
    await settle(input.selectText(this.home.id, this.selector, this.timed(given)));
  }

  async scrollIntoViewIfNeeded(given?: api.Timeout): Promise<void> {
    await settle(input.scrollIntoView(this.home.id, this.selector, this.timed(given)));
  }

  async dispatchEvent(type: string, init: object = {}, given?: api.Timeout): Promise<void> {
    await settle(dispatchEvent(this.home.id, this.selector, string(type, 'type'), encode(init), this.timed(given)));
  }

  async innerText(given?: api.Timeout): Promise<string> {
    return (await this.read('innerText', given)) ?? '';
  }

  async innerHTML(given?: api.Timeout): Promise<string> {
    return (await this.read('innerHtml', given)) ?? '';
  }

  async inputValue(given?: api.Timeout): Promise<string> {
    return (await this.read('value', given)) ?? '';
  }

  async textContent(given?: api.Timeout): Promise<string | null> {
    return this.read('textContent', given);
  }

  async getAttribute(name: string, given?: api.Timeout): Promise<string | null> {
    return this.read(`attribute:${string(name, 'name')}`, given);
  }

  isVisible(given?: api.Timeout): Promise<boolean> {
    return this.is('visible', given);
  }

  async isHidden(given?: api.Timeout): Promise<boolean> {
    return !(await this.isVisible(given));
  }

  isEnabled(given?: api.Timeout): Promise<boolean> {
    return this.is('enabled', given);
  }

  isDisabled(given?: api.Timeout): Promise<boolean> {
    return this.is('disabled', given);
  }

  isEditable(given?: api.Timeout): Promise<boolean> {
    return this.is('editable', given);
  }

  isChecked(given?: api.Timeout): Promise<boolean> {
    return this.is('checked', given);
  }

  async boundingBox(given?: api.Timeout): Promise<(api.Point & api.Size) | null> {
    return settle(read.bounds(this.home.id, this.selector, this.timed(given)));
  }

  async screenshot(given?: api.ScreenshotOptions): Promise<api.Bytes> {
    return screenshot(this, given);
  }

  evaluate<Result>(code: unknown, arg?: unknown, given?: api.Timeout): Promise<Result> {
    return evaluate(this, code, arg, given);
  }
}

async function choice(wanted: api.Choice): Promise<input.Choice> {
  const any = { valueOrLabel: null, value: null, label: null, index: null };
  if (wanted instanceof SingleElement) {
    const value = await wanted.read('attribute:value');
    return { ...any, value: value ?? ((await wanted.read('textContent')) ?? '').trim().replace(/\s+/g, ' ') };
  }
  if (typeof wanted !== 'object') return { ...any, valueOrLabel: string(wanted, 'option') };
  const { value, label, index, ...unknown } = wanted as Exclude<typeof wanted, api.ElementHandle>;
  refuseOptions(unknown);
  return {
    ...any,
    value: optionalString(value, 'value'),
    label: optionalString(label, 'label'),
    index: index === undefined ? null : natural(index, 'index'),
  };
}

function file(given: string | api.FilePayload): upload.File {
  if (typeof given !== 'object') return { tag: 'path', val: string(given, 'path') };
  const name = string(given.name, 'name');
  const mimeType = string(given.mimeType, 'mimeType');
  return { tag: 'content', val: { name, mimeType, content: bytes(given.buffer, 'buffer') } };
}
