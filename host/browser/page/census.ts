// Finds the open shadow roots in a tree. No selector picks out their hosts, so every element has to be asked.

import { isElement, isScriptless, shadowOf } from './native.ts';

/** Fewer elements than this are quicker to fetch again than to watch. */
const MANY = 1000;

/** A large document's elements, until one comes or goes. Fetching them is most of the cost of a search. */
let remembered: { page: Document; elements: Element[]; observer: MutationObserver } | undefined;

/** In document order. It does not look inside them for more. */
export function shadowRootsIn(tree: Node): ShadowRoot[] {
  const roots = [];
  for (const element of tree === document ? allElements() : elementsIn(tree)) {
    const root = shadowOf(element);
    if (root) roots.push(root);
  }
  return roots;
}

function elementsIn(tree: Node): Element[] {
  const elements: Element[] = [];
  const walker = Document.prototype.createTreeWalker.call(document, tree, NodeFilter.SHOW_ELEMENT);
  for (let next = walker.nextNode(); next; next = walker.nextNode()) elements.push(next as Element);
  return elements;
}

function allElements(): Element[] {
  if (remembered) noteChanges(remembered.observer.takeRecords());
  if (remembered?.page === document) return remembered.elements;
  forget();
  const elements = elementsIn(document);
  if (elements.length >= MANY && !isScriptless()) {
    remembered = { page: document, elements, observer: new MutationObserver(noteChanges) };
    remembered.observer.observe(document, { subtree: true, childList: true });
  }
  return elements;
}

function noteChanges(records: MutationRecord[]): void {
  if (records.some(({ addedNodes, removedNodes }) => [...addedNodes, ...removedNodes].some(isElement))) forget();
}

function forget(): void {
  remembered?.observer.disconnect();
  remembered = undefined;
}
