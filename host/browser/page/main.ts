// The entry of the code that runs in every document's isolated world. The host calls the operations by name.

import { aim, boundsInParent, boundsOf, frameAt, pointerAnywhere, project } from './act/aim.ts';
import { mask, unmask } from './act/capture.ts';
import { keysAnywhere, mayHoldPassword, prepareFill, prepareKeys } from './act/fields.ts';
import { configureGuard, disarm, dragStarted, guardDocument, type Settings, settle } from './act/guard.ts';
import { watchMotion } from './act/motion.ts';
import { hand, perform, ready } from './act/perform.ts';
import { matches, mayHoldFrame, NotYet, one, rootOf, type Spec, subjectOf, theOne } from './act/target.ts';
import { changed, watch } from './act/watch.ts';
import { ariaSnapshot } from './aria-snapshot.ts';
import { markup } from './describe.ts';
import { Failure } from './failure.ts';
import { formState } from './forms.ts';
import { markdown } from './markdown.ts';
import { read } from './properties.ts';
import { elementOf, idOf } from './registry.ts';
import { snapshot } from './snapshot.ts';
import { isIn } from './states.ts';
import { tables } from './tables.ts';
import { links, visibleText } from './text.ts';

type Property = Parameters<typeof read>[1] | 'ref';
/** `enough` is how many characters the caller will look at, if not all. */
type Extent = { interactive: boolean; enough: number | null };
type State = Parameters<typeof isIn>[1];

function readProperty(node: Element | Document, property: Property): string | null {
  if (property !== 'ref') return read(node, property);
  return String(idOf(node instanceof Document ? node.documentElement : node));
}

function is(spec: Spec, state: State): boolean {
  if (!['attached', 'detached', 'visible', 'hidden'].includes(state)) return isIn(one(spec), state);
  const element = theOne(spec, { mayBeGone: true });
  return element ? isIn(element, state) : state === 'detached' || state === 'hidden';
}

const operations = {
  identify: (spec: Spec) => idOf(one(spec)),
  identifyAll: (spec: Spec) => matches(spec).map(idOf),
  identifyFrame(spec: Spec) {
    const element = one(spec);
    if (mayHoldFrame(element)) return idOf(element);
    throw new Failure('invalid', `${markup(element)} is not a frame`);
  },
  query(spec: Spec, property: Property, limit: number | null) {
    const all = matches(spec);
    return { count: all.length, values: all.slice(0, limit ?? all.length).map((each) => readProperty(each, property)) };
  },
  get: (spec: Spec, property: Property) => readProperty(rootOf(spec), property),
  is,
  waitFor(spec: Spec, state: State) {
    if (!is(spec, state)) throw new NotYet(`${markup(one(spec))} is not ${state}`);
  },
  snapshot: (spec: Spec, { interactive, enough }: Extent) => snapshot(rootOf(spec), interactive, enough ?? Infinity),
  ariaSnapshot: (spec: Spec, { enough }: Extent) => ariaSnapshot(rootOf(spec), enough ?? Infinity),
  text: (spec: Spec) => visibleText(rootOf(spec)),
  markdown: (spec: Spec) => markdown(rootOf(spec)),
  links: (spec: Spec) => links(rootOf(spec)),
  tables: (spec: Spec) => tables(rootOf(spec)),
  form: (spec: Spec, includeHidden: boolean) => formState(rootOf(spec), includeHidden),
  storage(items: { name: string; value: string }[]) {
    for (const { name, value } of items) localStorage.setItem(name, value);
    return Array.from({ length: localStorage.length }, (_, index) => {
      const name = localStorage.key(index) ?? '';
      return { name, value: localStorage.getItem(name) };
    });
  },
  mayHoldPassword,
  aim,
  boundsInParent,
  boundsOf,
  changed,
  disarm,
  dragStarted,
  frameAt,
  hand,
  keysAnywhere,
  mask,
  perform,
  pointerAnywhere,
  prepareFill,
  prepareKeys,
  project,
  ready,
  settle,
  subjectOf,
  unmask,
};

type Answer = { done: unknown } | { wait: { reason: string; absent: boolean; ms: number } } | { fail: Failed };
type Failed = { code: string; message: string };

const succeeded = (value: unknown): Answer => ({ done: value ?? null });

/** `ms` is how long the operation kept the page busy. */
function failed(error: unknown, ms: number): Answer {
  if (error instanceof Failure) return { fail: { code: error.code, message: error.message } };
  if (!(error instanceof NotYet)) throw error;
  watch(error.until);
  return { wait: { reason: error.message, absent: error.absent, ms } };
}

let watched: Document | undefined;

/** A frame's first page can take over the window of its blank one, and this code is not run again for it. */
function watchDocument(): void {
  if (watched === document) return;
  watched = document;
  guardDocument();
  watchMotion();
}

function call(name: keyof typeof operations, args: unknown[]): Answer | Promise<Answer> {
  watchDocument();
  const started = Date.now();
  const busy = () => Math.max(Date.now() - started, 0);
  try {
    const value = (operations[name] as (...args: unknown[]) => unknown)(...args);
    const ms = busy();
    return value instanceof Promise ? value.then(succeeded, (error) => failed(error, ms)) : succeeded(value);
  } catch (error) {
    return failed(error, busy());
  }
}

export function install(settings: Settings): void {
  if (Object.hasOwn(globalThis, 'tabwarden')) return;
  Object.defineProperty(globalThis, 'tabwarden', { value: { call, elementOf, idOf } });
  configureGuard(settings);
  watchDocument();
}
