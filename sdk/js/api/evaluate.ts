// Everything that puts a script's own code into a page.

import * as host from 'tabwarden:browser/eval@0.1.0';
import type * as api from 'tabwarden';
import { settle } from '../runtime/loop.ts';
import { refuseOptions, string } from './arguments.ts';
import { readFile } from './files.ts';
import type { Finder } from './finder.ts';
import { decode, encode, JSHandle, sourceOf } from './values.ts';

/** Playwright lets a page's code run for as long as it takes. */
export const UNTIMED = { timeout: 0 };

export async function evaluate<Result>(
  target: Finder,
  code: unknown,
  arg: unknown,
  given?: api.Timeout & { all?: boolean },
): Promise<Result> {
  const { home, selector } = target;
  return decode(await settle(host.evaluate(home.id, selector, sourceOf(code), encode(arg), target.timed(given))));
}

export async function waitForFunction<Result>(
  target: Finder,
  code: unknown,
  arg: unknown,
  { polling, ...given }: api.Timeout & { polling?: number | 'raf' } = {},
): Promise<JSHandle<Result>> {
  const options = target.timed(given, { polling: polling === 'raf' ? undefined : polling });
  const found = await settle(
    host.waitForFunction(target.home.id, target.selector, sourceOf(code), encode(arg), options),
  );
  return new JSHandle(decode(found));
}

async function contentOf({ path, content, ...unknown }: { path?: string; content?: string }): Promise<string> {
  refuseOptions(unknown);
  return path === undefined ? string(content, 'content') : (await readFile(path)).toString();
}

export async function addInitScript<Arg>(context: number, tab: number | null, script: api.InitScript<Arg>, arg?: Arg) {
  const caller = new Error();
  let source: string;
  if (typeof script === 'function') source = `(${sourceOf(script)})(${JSON.stringify(arg)})`;
  else source = typeof script === 'object' ? await contentOf(script) : string(script, 'script');
  await settle(host.addInitScript(context, tab, source), caller);
}

const APPEND = `([name, properties, loads]) => new Promise((resolve, reject) => {
  const element = Object.assign(document.createElement(name), properties);
  element.onload = () => resolve();
  element.onerror = () => reject(new Error('the ' + name + ' element failed to load'));
  (document.head ?? document.documentElement).append(element);
  if (!loads) resolve();
})`;

export async function addScriptTag(target: Finder, { url, type, ...inline }: api.TagOptions & { type?: string }) {
  if (url) refuseOptions(inline);
  const source = url ? { src: url } : { text: await contentOf(inline) };
  await evaluate(target, APPEND, ['script', { ...source, type: type ?? 'text/javascript' }, Boolean(url)]);
}

export async function addStyleTag(target: Finder, { url, ...inline }: api.TagOptions) {
  if (url) refuseOptions(inline);
  const tag = url ? ['link', { rel: 'stylesheet', href: url }] : ['style', { textContent: await contentOf(inline) }];
  await evaluate(target, APPEND, [...tag, true]);
}
