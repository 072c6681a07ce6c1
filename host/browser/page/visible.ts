// Walks what a person could see on the page, scrolling if need be.

import { isCode } from './aria/state.ts';
import { displayOf, parentOf, styleOf } from './dom.ts';
import { boxOf, hasAttribute, isElement, isText, member, tagOf } from './native.ts';
import { oncePerPass } from './pass.ts';
import { isAmong } from './strings.ts';
import { flatChildrenOf, type Visit, visitNodes } from './tree.ts';

export interface Reader {
  /** Called for each element that shows. One that does not may still hold some that do. */
  element(element: Element): Visit;
  /** Unless the text is preformatted, each run of whitespace in it is already one space. */
  text(text: string, isPreformatted: boolean): void;
}

/** Elements whose children are fallbacks, data or definitions. */
const OPAQUE = `audio canvas clipPath defs desc iframe marker mask metadata meter pattern progress select symbol textarea
  title video`;

interface Surroundings {
  readonly element: Element;
  readonly isShown: boolean;
  /** Whether it is inside a box that is folded to nothing. */
  readonly isFolded: boolean;
}

export function readVisible(root: Element, reader: Reader): void {
  if (!isInRenderedPart(root)) return;
  let around: Surroundings = { element: root, isShown: true, isFolded: false };
  const visit = (node: Node): Visit => {
    if (isText(node) && around.isShown) readText(node.data, around.element, reader);
    if (!isElement(node) || displayOf(node) === 'none' || isCode(node)) return false;
    const outer = around;
    const style = styleOf(node);
    const isFolded = (outer.isFolded && !isAmong(style.position, 'absolute fixed')) || foldsContent(node);
    const isShown = !isFolded && style.visibility === 'visible';
    const answer = isShown ? reader.element(node) : true;
    if (!answer) return false;
    around = { element: node, isShown, isFolded };
    return () => {
      around = outer;
      if (answer !== true) answer();
    };
  };
  visitNodes(root, visit, shownChildrenOf);
}

/** Whether the element starts a line of its own. */
export const isBlock = (element: Element): boolean => !/^(inline|contents|ruby|math$)/.test(displayOf(element));

/** Whether the element, though it is not a block, has a box that sets its text apart. */
export const isInlineBox = (element: Element): boolean => displayOf(element).startsWith('inline-');

export const isFrame = (element: Element): boolean => isAmong(tagOf(element), 'frame iframe');

function isInRenderedPart(element: Element): boolean {
  let boxed: Element | null = element;
  while (boxed && displayOf(boxed) === 'contents') boxed = parentOf(boxed);
  return boxed !== null && member(boxed, 'checkVisibility').call(boxed);
}

const hasOwnOverflow = (element: Element) => !isAmong(displayOf(element), 'contents inline table-row table-row-group');

/** A closed accordion is often a box of no height that clips its content. */
function foldsContent(element: Element): boolean {
  if (!hasOwnOverflow(element) || styleOf(element).overflow === 'visible') return false;
  // A control that is shrunk away for the sake of a styled one is still there to be used.
  if (isAmong(tagOf(element), 'body button html input select textarea')) return false;
  const { width, height } = boxOf(element);
  return width === 0 || height === 0;
}

function shownChildrenOf(element: Element): Node[] {
  const tag = tagOf(element);
  if (isAmong(tag, OPAQUE) || (hasOwnOverflow(element) && styleOf(element).contentVisibility === 'hidden')) return [];
  const children = flatChildrenOf(element);
  if (tag !== 'details' || hasAttribute(element, 'open')) return children;
  return children.filter((child) => isElement(child) && isInRenderedPart(child));
}

const keepsWhitespace = oncePerPass((element: Element) => styleOf(element).whiteSpaceCollapse !== 'collapse');

function readText(text: string, parent: Element, reader: Reader): void {
  if (!/[\t\n\f\r]| {2}/.test(text)) reader.text(text, false);
  else if (keepsWhitespace(parent)) reader.text(text, true);
  else reader.text(text.replace(/[\t\n\f\r ]+/g, ' '), false);
}
