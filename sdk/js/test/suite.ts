// The tree of groups and tests that a spec file declares.

import { places } from '../runtime/stack.ts';
import { type Body, Fixtures, type Layer } from './fixtures.ts';

export type Modifier = 'skip' | 'fixme' | 'fail' | 'slow';
export type HookKind = 'beforeAll' | 'beforeEach' | 'afterEach' | 'afterAll';
export type Annotation = { type: string; description?: string };
export type Details = { tag?: string | string[]; annotation?: Annotation | Annotation[] };
export type Configuration = { mode?: 'default' | 'parallel' | 'serial'; retries?: number; timeout?: number };

export const MAX_RETRIES = 255;

let lastId = 0;

/** What groups and tests share. */
abstract class Item {
  readonly id = ++lastId;
  readonly title: string;
  /** The groups around it, outermost first. The first is the file. */
  readonly groups: Group[];
  readonly tags: string[];
  readonly annotations: Annotation[];
  only = false;

  constructor(title: string, parent: Group | undefined, { tag = [], annotation = [] }: Details = {}) {
    this.title = title;
    this.groups = parent ? [...parent.groups, parent] : [];
    this.tags = [tag].flat();
    this.annotations = [annotation].flat();
    parent?.children.push(this as Item as Group | Test);
  }
}

export class Group extends Item {
  readonly children: (Group | Test)[] = [];
  readonly hooks: Record<HookKind, Body[]> = { beforeAll: [], beforeEach: [], afterEach: [], afterAll: [] };
  /** What `test.use` was given. */
  readonly options: Layer[] = [];
  /** Modifiers whose condition is a function of fixtures. */
  readonly conditions: { modifier: Modifier; condition: Body; description?: string }[] = [];
  readonly configuration: Configuration = {};

  tests(): Test[] {
    return this.children.flatMap((child) => (child instanceof Group ? child.tests() : [child]));
  }

  /** The tests that `only` marks. A mark inside a marked group narrows it. */
  focused(): Test[] {
    const inner = this.children.flatMap((child) =>
      child instanceof Group ? child.focused() : child.only ? child : [],
    );
    return inner.length === 0 && this.only ? this.tests() : inner;
  }
}

export class Test extends Item {
  readonly body: Body;
  /** The fixtures of the `test` function that declared it. */
  readonly #layers: Layer[];
  /** The `file:line` that declared it. */
  readonly place = places(new Error())[0] ?? '';

  constructor(title: string, parent: Group, details: Details | undefined, body: Body, layers: Layer[]) {
    super(title, parent, details);
    this.body = body;
    this.#layers = layers;
  }

  fixtures(): Fixtures {
    const options = this.groups.flatMap((group) => group.options);
    return new Fixtures(this.#layers, options);
  }

  get titlePath(): string[] {
    return [...this.groups.map(({ title }) => title).filter(Boolean), this.title];
  }

  get name(): string {
    return this.titlePath.slice(1).join(' › ').toWellFormed();
  }

  /** Its own tags or annotations, after those of its groups. */
  inherited<Key extends 'tags' | 'annotations'>(key: Key): Item[Key] {
    return [...this.groups, this].flatMap((item): unknown[] => item[key]) as Item[Key];
  }

  /** What the innermost group that sets `key` has configured. */
  configured<Key extends keyof Configuration>(key: Key): Configuration[Key] | undefined {
    return this.groups.findLast(({ configuration }) => configuration[key] !== undefined)?.configuration[key];
  }
}

let open: Group | undefined;
let isSpec = false;

/** The group that is being declared. `what` is the call that needs it. */
export function openGroup(what: string): Group {
  if (open) return open;
  throw new Error(
    isSpec ? `${what} cannot be called while a test runs` : `${what} needs \`tabwarden test\`, not \`run\``,
  );
}

/** Makes `group` the one that is being declared, for the length of `declare`. */
export function within(group: Group, declare: () => unknown): void {
  const outer = open;
  open = group;
  try {
    if (declare() instanceof Promise) throw new Error('the function given to test.describe() cannot be async');
  } finally {
    open = outer;
  }
}

/** Gives the group of all that `load` declares. */
export async function collect(name: string, load: () => Promise<unknown>): Promise<Group> {
  const file = new Group(name, undefined);
  [open, isSpec] = [file, true];
  await load();
  open = undefined;
  return file;
}
