import * as input from 'tabwarden:browser/input@0.1.0';
import type { Options } from 'tabwarden:browser/types@0.1.0';
import type * as api from 'tabwarden';
import { settle } from '../runtime/loop.ts';
import { options } from '../runtime/options.ts';
import { number, string } from './arguments.ts';

/** Raw input waits for no element, and slow typing may take as long as it likes. */
function untimed(given?: object): Options {
  return options({ timeout: 0, ...given });
}

export class Keyboard implements api.Keyboard {
  readonly #tab: number;

  constructor(tab: number) {
    this.#tab = tab;
  }

  async down(key: string): Promise<void> {
    await settle(input.keyDown(this.#tab, string(key, 'key'), untimed()));
  }

  async up(key: string): Promise<void> {
    await settle(input.keyUp(this.#tab, string(key, 'key'), untimed()));
  }

  async press(key: string, given?: { delay?: number }): Promise<void> {
    await settle(input.keyPress(this.#tab, string(key, 'key'), untimed(given)));
  }

  async type(text: string, given?: { delay?: number }): Promise<void> {
    await settle(input.keyType(this.#tab, string(text, 'text'), untimed(given)));
  }

  async insertText(text: string): Promise<void> {
    await settle(input.keyInsert(this.#tab, string(text, 'text'), untimed()));
  }
}

export class Mouse implements api.Mouse {
  readonly #tab: number;

  constructor(tab: number) {
    this.#tab = tab;
  }

  async move(x: number, y: number, given?: { steps?: number }): Promise<void> {
    await settle(input.mouseMove(this.#tab, number(x, 'x'), number(y, 'y'), untimed(given)));
  }

  async down(given?: api.ButtonOptions): Promise<void> {
    await settle(input.mouseDown(this.#tab, untimed(given)));
  }

  async up(given?: api.ButtonOptions): Promise<void> {
    await settle(input.mouseUp(this.#tab, untimed(given)));
  }

  async click(x: number, y: number, given?: api.ButtonOptions): Promise<void> {
    await settle(input.mouseClick(this.#tab, number(x, 'x'), number(y, 'y'), untimed(given)));
  }

  dblclick(x: number, y: number, given?: api.ButtonOptions): Promise<void> {
    return this.click(x, y, { ...given, clickCount: 2 });
  }

  async wheel(deltaX: number, deltaY: number): Promise<void> {
    await settle(input.mouseWheel(this.#tab, number(deltaX, 'deltaX'), number(deltaY, 'deltaY'), untimed()));
  }
}
