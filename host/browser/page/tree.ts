// Moves through a document and its open shadow roots. Nothing here recurses, since a page can be of any depth.

import { shadowRootsIn } from './census.ts';
import { Failure } from './failure.ts';
import {
  attribute,
  firstChildOf,
  isDocument,
  isElement,
  matches,
  member,
  nextSiblingOf,
  parentNodeOf,
  selectIn,
  shadowOf,
  tagOf,
  treeOf,
} from './native.ts';
import { oncePerPass } from './pass.ts';

export type Root = Document | Element;
type Tree = Root | ShadowRoot;

/** The element itself, or what holds a document's content. */
export function contentOf(root: Root): Element {
  const content = isDocument(root) ? (member(root, 'body') ?? member(root, 'documentElement')) : root;
  if (!content) throw new Failure('invalid', 'the document is empty');
  return content;
}

/** The parent as the markup has it: a slotted element's is its host, and so is that of a shadow root's child. */
export function parentOrHostOf(node: Node): Element | null {
  const parent = parentNodeOf(node);
  if (!parent || isElement(parent)) return parent;
  return parent instanceof ShadowRoot ? parent.host : null;
}

export function childNodesOf(parent: Node): Node[] {
  const children = [];
  for (let child = firstChildOf(parent); child; child = nextSiblingOf(child)) children.push(child);
  return children;
}

/** An element's own children, then those of its shadow root. */
export function allChildrenOf(element: Element): Node[] {
  const shadow = shadowOf(element);
  return shadow ? [...childNodesOf(element), ...childNodesOf(shadow)] : childNodesOf(element);
}

/** The children as they are rendered: a host's are its shadow root's, and a slot's are what was put in it. */
export function flatChildrenOf(element: Element): Node[] {
  const assigned = tagOf(element) === 'slot' && element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return assigned.length > 0 ? assigned : childNodesOf(shadowOf(element) ?? element);
}

/** `root`, then each open shadow root under it. */
export const treesUnder = oncePerPass((root: Root): Tree[] => {
  const trees: Tree[] = [];
  const pending: Tree[] = [root];
  for (let tree = pending.pop(); tree; tree = pending.pop()) {
    trees.push(tree);
    for (const shadow of shadowRootsIn(tree).reverse()) pending.push(shadow);
    const own = isElement(tree) && shadowOf(tree);
    if (own) pending.push(own);
  }
  return trees;
});

/** The matches of a native selector in `trees`, one tree after another. */
export function selectInEach(trees: Tree[], css: string): Element[] {
  const found: Element[] = [];
  for (const tree of trees) {
    const elements = selectIn(tree, css);
    for (let index = 0, count = elements.length; index < count; index++) found.push(elements[index] as Element);
  }
  return found;
}

/** The matches under `root`, in Playwright's order: a tree's own elements come before those of its shadow roots. */
export const selectUnder = (root: Root, css: string): Element[] => selectInEach(treesUnder(root), css);

/** The matches among `root` and what it renders, in reading order. */
export function selectRendered(root: Element, css: string): Element[] {
  if (!holdersOf('slot').has(root)) return [...(matches(root, css) ? [root] : []), ...selectIn(root, css)];
  const found: Element[] = [];
  visitElements(root, (element) => {
    if (matches(element, css)) found.push(element);
    return true;
  });
  return found;
}

/** Whether to go inside a node. A function means yes, and is called on the way out. */
export type Visit = boolean | (() => void);

/** Visits nodes in order, parents first. */
export function visitNodes(root: Element, visit: (node: Node) => Visit, childrenOf: (parent: Element) => Node[]): void {
  const pending: (Node | (() => void))[] = [root];
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (next instanceof Function) {
      next();
      continue;
    }
    const answer = visit(next);
    if (typeof answer === 'function') pending.push(answer);
    if (answer && isElement(next)) for (const child of childrenOf(next).reverse()) pending.push(child);
  }
}

export function visitElements(root: Element, visit: (element: Element) => Visit, childrenOf = flatChildrenOf): void {
  visitNodes(root, (node) => isElement(node) && visit(node), childrenOf);
}

/** The elements that are, or hold, a shadow host or a match of `css`. The browser can read any other by itself. */
export const holdersOf = oncePerPass((css: string): Set<Element> => {
  const holders = new Set<Element>();
  const hosts = treesUnder(document).flatMap((tree) => (tree instanceof ShadowRoot ? [tree.host] : []));
  for (const start of [...hosts, ...selectUnder(document, css)]) {
    for (let at: Element | null = start; at && !holders.has(at); at = parentOrHostOf(at)) holders.add(at);
  }
  return holders;
});

/** Makes a question that the nearest element with an answer settles. Each element is asked once in a pass. */
export function inherited(
  answerOf: (element: Element) => boolean | undefined,
  next: (element: Element) => Element | null = parentOrHostOf,
): (element: Element | null) => boolean {
  const answersFor = oncePerPass((_: null) => new Map<Element, boolean>());
  return (element) => inherit(element, answerOf, next, answersFor(null));
}

/** Follows `next` from `start` to the first answer, and notes it in `known` for every element on the way. */
export function inherit(
  start: Element | null,
  answerOf: (element: Element) => boolean | undefined,
  next: (element: Element) => Element | null,
  known: Map<Element, boolean>,
): boolean {
  const passed = [];
  let answer: boolean | undefined;
  for (let at = start; at && answer === undefined; at = next(at)) {
    answer = known.get(at);
    if (answer !== undefined) break;
    answer = answerOf(at);
    passed.push(at);
  }
  for (const element of passed) known.set(element, answer ?? false);
  return answer ?? false;
}

/** The elements whose ids an attribute lists. */
export function referencedBy(element: Element, name: string): Element[] {
  const ids = attribute(element, name);
  if (!ids) return [];
  const tree = treeOf(element);
  const byId = member(tree, 'getElementById');
  return [...new Set(ids.split(/\s+/))].flatMap((id) => byId?.call(tree, id) ?? []);
}
