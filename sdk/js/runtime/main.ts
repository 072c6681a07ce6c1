// The runner: evaluates a linked script, calls its default export, and turns the event loop.

import './globals.ts';
import { fixtures } from '../api/index.ts';
import { answer, modules, running } from '../test/index.ts';
import { fail, finish } from './exit.ts';
import { hasOperated, idle, turn } from './loop.ts';
import { readText } from './node/fs.ts';
import { nodeModules } from './node/index.ts';
import { process } from './node/process.ts';
import { deliver } from './progress.ts';
import { seedRandom } from './random.ts';
import { throwUnhandled } from './rejections.ts';
import { setOrigins } from './stack.ts';

/** The record of a script's first module, from host/guest/link/registry.js. */
interface Entry {
  exports: { default?: unknown };
  isEs: boolean;
  done?: Promise<void>;
}

type Linked = (host: { builtIn: typeof builtIn; readText: typeof readText; folder: string }) => Entry;

/** What to end with, once the script has got far enough to tell. */
let ending: { when: 'now' | 'idle'; result: () => unknown } | undefined;

function builtIn(specifier: string): object {
  const [table, name] = Object.hasOwn(modules, specifier)
    ? [modules, specifier]
    : [nodeModules, String(specifier).replace(/^node:/, '')];
  if (Object.hasOwn(table, name)) return table[name];
  const hint = 'a script imports built-in modules, and files of its own folder by a fixed name';
  throw Object.assign(new Error(`Cannot find module '${specifier}'\n  ${hint}`), { code: 'MODULE_NOT_FOUND' });
}

/** A script that exports its flow under another name would otherwise succeed without doing anything. */
function refuseUncalled(entry: Entry): void {
  const [name] = Object.entries(entry.exports ?? {}).find(([, value]) => typeof value === 'function') ?? [];
  if (name && !hasOperated)
    throw new Error(`the script did nothing: it exports ${name}, but only a default export is called`);
}

async function load(path: string, folder: string, code: string, origins: string): Promise<Entry> {
  process.argv.push(path);
  seedRandom();
  setOrigins(origins);
  // biome-ignore lint/security/noGlobalEval: running the script is the runner's job.
  const linked: Linked = globalThis.eval(code);
  const entry = linked({ builtIn, readText, folder });
  await entry.done;
  return entry;
}

async function run(entry: Entry, input: unknown): Promise<void> {
  const flow = !entry.isEs && typeof entry.exports === 'function' ? entry.exports : entry.exports?.default;
  if (flow === undefined) {
    ending = { when: 'idle', result: () => refuseUncalled(entry) };
  } else if (typeof flow === 'function') {
    endWith(await flow({ ...(await fixtures()), input }));
  } else {
    throw new TypeError("the script's default export must be a function, such as async ({ page }) => { … }");
  }
}

function endWith(value: unknown): void {
  ending = { when: 'now', result: () => value };
}

export async function start(path: string, folder: string, code: string, origins: string, input: string) {
  load(path, folder, code, origins)
    .then((entry) => run(entry, JSON.parse(input)))
    .catch(fail);
}

export async function test(path: string, folder: string, code: string, origins: string, request: string) {
  const loadDefault = async () => {
    const { exports, isEs } = await load(path, folder, code, origins);
    return exports?.default ?? (isEs ? undefined : exports);
  };
  answer(JSON.parse(request), path, folder, loadDefault).then(endWith, fail);
}

export async function step(): Promise<string | null> {
  try {
    throwUnhandled();
    const note = deliver();
    if (note !== undefined) return note;
    if (ending && (ending.when === 'now' || idle())) finish(ending.result());
    turn();
  } catch (error) {
    // A test that fails in this way is still cleaned up after.
    if (running) running.interrupt(error);
    else fail(error);
  }
  return null;
}
