// Finds elements by their text, their labels and their attributes.

import { ariaLabelsOf, isButtonInput, labelsIn, labelsOf } from '../fields.ts';
import {
  attribute,
  closest,
  isElement,
  isText,
  matches,
  member,
  shadowOf,
  tagOf,
  textContentOf,
  treeOf,
} from '../native.ts';
import { oncePerPass } from '../pass.ts';
import type { Pattern, Regex } from '../step.ts';
import { fold, withoutInvisibles } from '../strings.ts';
import { allChildrenOf, childNodesOf, holdersOf, type Root, selectUnder, treesUnder, visitElements } from '../tree.ts';

type Test = (text: string) => boolean;

const TEXTLESS = 'head, noscript, script, style';
/** The elements whose text, for a selector, is not their `textContent`. */
const SPECIAL = `${TEXTLESS}, input[type=button], input[type=reset], input[type=submit]`;

export const regexTest = oncePerPass(({ source, flags }: Regex): Test => {
  const regex = new RegExp(source, flags);
  return (text) => text.search(regex) >= 0;
});

const testFor = oncePerPass((pattern: Pattern): Test => {
  if (pattern.kind === 'regex') return regexTest(pattern);
  const wanted = fold(pattern.text);
  if (pattern.kind !== 'contains') return (text) => text.length >= wanted.length && fold(text) === wanted;
  const lowered = wanted.toLowerCase();
  const words = lowered.split(' ');
  // Folding is the costly part, and most texts lack a word or have the phrase as it is.
  return (raw) => {
    const text = withoutInvisibles(raw).toLowerCase();
    return text.includes(lowered) || (words.every((word) => text.includes(word)) && fold(text).includes(lowered));
  };
});

/** All the text under a node, hidden or not: its children's, then its shadow root's. */
export const textOf = oncePerPass((root: Element | ShadowRoot): string => {
  const special = holdersOf(SPECIAL);
  let text = '';
  const pending: Node[] = isElement(root) ? [root] : childNodesOf(root).reverse();
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (isText(node)) text += node.data;
    else if (!isElement(node)) continue;
    else if (!special.has(node)) text += textContentOf(node);
    else if (isButtonInput(node)) text += node.value;
    else if (!matches(node, TEXTLESS)) for (const child of allChildrenOf(node).reverse()) pending.push(child);
  }
  return text;
});

/** The runs of text that are the element's own, between its child elements. */
function runsOf(element: Element): string[] {
  if (isButtonInput(element)) return [element.value];
  const runs = [''];
  for (const child of childNodesOf(element)) {
    if (isText(child)) runs[runs.length - 1] += child.data;
    else if (isElement(child)) runs.push('');
  }
  const filled = runs.filter(Boolean);
  return filled.length > 0 ? filled : [''];
}

export function hasText(element: Element, pattern: Pattern): boolean {
  return testFor(pattern)(textOf(element)) && !closest(element, TEXTLESS);
}

/** Whether the element is the smallest with this text or, for a quoted pattern, has it as a run of its own. */
export function isTextMatch(element: Element, pattern: Pattern): boolean {
  const test = testFor(pattern);
  if (pattern.kind === 'quoted') return runsOf(element).some(test) && !closest(element, TEXTLESS);
  if (!hasText(element, pattern)) return false;
  const shadow = shadowOf(element);
  if (shadow && test(textOf(shadow))) return false;
  return !childNodesOf(element).some((child) => isElement(child) && test(textOf(child)));
}

const clueFor = oncePerPass((pattern: Pattern): Test => {
  return pattern.kind === 'regex' ? () => true : testFor({ kind: 'contains', text: pattern.text });
});

/** The matches among `root` and all under it. Only elements that hold the words are looked into. */
export function findByText(root: Root, pattern: Pattern): Element[] {
  const mayHold = clueFor(pattern);
  const found: Element[] = [];
  const visit = (element: Element) => {
    if (!mayHold(textOf(element))) return false;
    if (isTextMatch(element, pattern)) found.push(element);
    return true;
  };
  for (const tree of treesUnder(root)) {
    for (const top of isElement(tree) ? [tree] : member(tree, 'children')) visitElements(top, visit, childNodesOf);
  }
  return found;
}

export function findByLabel(root: Root, pattern: Pattern): Element[] {
  const test = testFor(pattern);
  const isLabelled = (element: Element) => {
    const sources = ariaLabelsOf(element);
    if (sources.length > 0) return sources.some((source) => test(textOf(source)));
    const label = attribute(element, 'aria-label');
    return label?.trim() ? test(label) : labelsOf(element).some((source) => test(textOf(source)));
  };
  const labellable = 'button, input, meter, output, progress, select, textarea, [aria-label], [aria-labelledby]';
  return selectUnder(root, hasLabelledCustomElements(root) ? '*' : labellable).filter(isLabelled);
}

/** A custom element can have a `<label>` too, and no selector picks those out. */
function hasLabelledCustomElements(root: Root): boolean {
  return treesUnder(root).some((tree) => labelsCustomElements(treeOf(tree)));
}

const labelsCustomElements = oncePerPass((tree: Document | ShadowRoot) =>
  [...labelsIn(tree).keys()].some((control) => tagOf(control).includes('-')),
);

/** Unlike text, an attribute is compared with its whitespace as it is. */
export function findByAttribute(root: Root, name: string, pattern: Pattern): Element[] {
  let test: Test;
  if (pattern.kind === 'regex') test = regexTest(pattern);
  else if (pattern.kind === 'contains') test = (value) => value.toLowerCase().includes(pattern.text.toLowerCase());
  else test = (value) => value === pattern.text;
  return selectUnder(root, `[${name}]`).filter((element) => test(attribute(element, name) ?? ''));
}
