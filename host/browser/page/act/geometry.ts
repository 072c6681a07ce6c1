// Points, boxes and what lies under them, in this frame's viewport.

import { parentOf } from '../dom.ts';
import { boxOf, invoke, matches } from '../native.ts';

export type Point = { x: number; y: number };
export type Box = Point & { width: number; height: number };

export function isWithin(element: Element, outer: Element | ((ancestor: Element) => boolean)): boolean {
  for (let each: Element | null = element; each; each = parentOf(each)) {
    if (outer instanceof Element ? each === outer : outer(each)) return true;
  }
  return false;
}

export function sameBox(a: Box, b: Box): boolean {
  return a.x === b.x && a.y === b.y && a.width === b.width && a.height === b.height;
}

export function contains(box: Box, { x, y }: Point): boolean {
  return x >= box.x && y >= box.y && x <= box.x + box.width && y <= box.y + box.height;
}

/** The element that a pointer at `point` would reach, inside open shadow roots. */
export function elementAt({ x, y }: Point): Element | null {
  let element = document.elementFromPoint(x, y);
  while (element?.shadowRoot) {
    const root: ShadowRoot = element.shadowRoot;
    const top = root.elementFromPoint(x, y);
    // Slotted text answers with the host, though its events start at the slot.
    const inner: Element | null | undefined = top === element ? root.elementsFromPoint(x, y)[0] : top;
    if (!inner || inner === element || !isWithin(inner, element)) break;
    element = inner;
  }
  return element;
}

/** The parts of the element's boxes that are inside the viewport. A link that wraps has several. */
export function partsInView(element: Element): Box[] {
  let boxes = [...invoke(element, 'getClientRects')];
  if (boxes.length === 0) {
    const content = new Range();
    content.selectNodeContents(element);
    boxes = [...content.getClientRects()];
  }
  return boxes
    .map(({ left, top, right, bottom }) => {
      const [x, y] = [Math.max(left, 0), Math.max(top, 0)];
      return { x, y, width: Math.min(right, innerWidth) - x, height: Math.min(bottom, innerHeight) - y };
    })
    .filter(({ width, height }) => width > 0 && height > 0);
}

function ownTransform(style: CSSStyleDeclaration): DOMMatrix {
  const matrix = new DOMMatrix();
  if (/^\S+deg$/.test(style.rotate)) matrix.rotateSelf(Number.parseFloat(style.rotate));
  if (style.scale !== 'none') matrix.scaleSelf(...style.scale.split(' ').map(Number));
  return matrix.multiplySelf(new DOMMatrix(style.transform));
}

/** Maps points from a frame's own viewport into this one, through borders, padding, zoom and transforms. */
export function frameToViewport(frame: Element): DOMMatrix {
  const matrix = new DOMMatrix().scaleSelf(frame.currentCSSZoom);
  for (let each: Element | null = frame; each; each = parentOf(each)) {
    matrix.preMultiplySelf(ownTransform(getComputedStyle(each)));
    if (matches(each, ':modal, :popover-open')) break;
  }
  // Whatever the transforms, the middle of the frame lands on the middle of its bounding box.
  const { x, y, width, height } = boxOf(frame);
  const { offsetWidth, offsetHeight, clientLeft, clientTop } = frame as HTMLElement;
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  return new DOMMatrix([matrix.a, matrix.b, matrix.c, matrix.d, x + width / 2, y + height / 2]).translateSelf(
    clientLeft + Number.parseFloat(paddingLeft) - offsetWidth / 2,
    clientTop + Number.parseFloat(paddingTop) - offsetHeight / 2,
  );
}

export function transformed(matrix: DOMMatrix, point: Point): Point {
  const { x, y } = matrix.transformPoint(point);
  return { x, y };
}
