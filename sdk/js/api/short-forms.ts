import type * as api from 'tabwarden';
import { Finder } from './finder.ts';
import { findingHandles } from './handle.ts';

/** `page.click(selector)` and its kin. */
export abstract class ShortForms extends findingHandles(Finder) implements api.ShortForms {
  async click(selector: string, { strict, ...given }: api.ClickOptions & api.Strict = {}) {
    return this.pick(selector, strict).click(given);
  }

  async dblclick(selector: string, { strict, ...given }: api.ClickOptions & api.Strict = {}) {
    return this.pick(selector, strict).dblclick(given);
  }

  async hover(selector: string, { strict, ...given }: api.HoverOptions & api.Strict = {}) {
    return this.pick(selector, strict).hover(given);
  }

  async check(selector: string, { strict, ...given }: api.CheckOptions & api.Strict = {}) {
    return this.pick(selector, strict).check(given);
  }

  async uncheck(selector: string, { strict, ...given }: api.CheckOptions & api.Strict = {}) {
    return this.pick(selector, strict).uncheck(given);
  }

  async setChecked(selector: string, checked: boolean, { strict, ...given }: api.CheckOptions & api.Strict = {}) {
    return this.pick(selector, strict).setChecked(checked, given);
  }

  async fill(selector: string, value: string, { strict, ...given }: api.ForceOptions & api.Strict = {}) {
    return this.pick(selector, strict).fill(value, given);
  }

  async type(selector: string, text: string, { strict, ...given }: api.KeyOptions & api.Strict = {}) {
    return this.pick(selector, strict).type(text, given);
  }

  async press(selector: string, key: string, { strict, ...given }: api.KeyOptions & api.Strict = {}) {
    return this.pick(selector, strict).press(key, given);
  }

  async selectOption(selector: string, values: api.Choices, { strict, ...given }: api.ForceOptions & api.Strict = {}) {
    return this.pick(selector, strict).selectOption(values, given);
  }

  async setInputFiles(selector: string, files: api.Files, { strict, ...given }: api.InputOptions & api.Strict = {}) {
    return this.pick(selector, strict).setInputFiles(files, given);
  }

  async focus(selector: string, { strict, ...given }: api.Timeout & api.Strict = {}) {
    return this.pick(selector, strict).focus(given);
  }

  async dispatchEvent(
    selector: string,
    type: string,
    init?: object,
    { strict, ...given }: api.Timeout & api.Strict = {},
  ) {
    return this.pick(selector, strict).dispatchEvent(type, init, given);
  }

  async getAttribute(selector: string, name: string, { strict, ...given }: api.Timeout & api.Strict = {}) {
    return this.pick(selector, strict).getAttribute(name, given);
  }

  async innerText(selector: string, { strict, ...given }: api.Timeout & api.Strict = {}) {
    return this.pick(selector, strict).innerText(given);
  }

  async innerHTML(selector: string, { strict, ...given }: api.Timeout & api.Strict = {}) {
    return this.pick(selector, strict).innerHTML(given);
  }

  async textContent(selector: string, { strict, ...given }: api.Timeout & api.Strict = {}) {
    return this.pick(selector, strict).textContent(given);
  }

  async inputValue(selector: string, { strict, ...given }: api.Timeout & api.Strict = {}) {
    return this.pick(selector, strict).inputValue(given);
  }

  async isVisible(selector: string, { strict, ...given }: api.Timeout & api.Strict = {}) {
    return this.pick(selector, strict).isVisible(given);
  }

  async isHidden(selector: string, { strict, ...given }: api.Timeout & api.Strict = {}) {
    return this.pick(selector, strict).isHidden(given);
  }

  async isEnabled(selector: string, { strict, ...given }: api.Timeout & api.Strict = {}) {
    return this.pick(selector, strict).isEnabled(given);
  }

  async isDisabled(selector: string, { strict, ...given }: api.Timeout & api.Strict = {}) {
    return this.pick(selector, strict).isDisabled(given);
  }

  async isEditable(selector: string, { strict, ...given }: api.Timeout & api.Strict = {}) {
    return this.pick(selector, strict).isEditable(given);
  }

  async isChecked(selector: string, { strict, ...given }: api.Timeout & api.Strict = {}) {
    return this.pick(selector, strict).isChecked(given);
  }

  async dragAndDrop(source: string, target: string, { strict, ...given }: api.DragOptions & api.Strict = {}) {
    await this.pick(source, strict).dragTo(this.pick(target, strict), given);
  }
}
