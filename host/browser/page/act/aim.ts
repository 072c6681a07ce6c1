// Finds a point at which the pointer reaches an element, scrolling if it must.

import { markup } from '../describe.ts';
import { controlOf, isVisible, parentOf } from '../dom.ts';
import { Failure } from '../failure.ts';
import { boxOf, closest, invoke } from '../native.ts';
import { idOf } from '../registry.ts';
import { isIn } from '../states.ts';
import { type Box, elementAt, frameToViewport, isWithin, type Point, partsInView, transformed } from './geometry.ts';
import { arm } from './guard.ts';
import { noteOwnScroll, requireStill } from './motion.ts';
import { known, mayHoldFrame, NotYet, one, requireEnabled, requireVisible, type Spec } from './target.ts';
import { soon } from './watch.ts';

type Aim = {
  gesture: 'press' | 'hover' | 'drop';
  position: Point | null;
  force: boolean;
  /** An earlier try missed. */
  suspect: boolean;
  /** The state that the click is to bring about. */
  checked: boolean | null;
};

/** A point, and whether input there would go into a frame. */
type Aimed = [Point, boolean];

const aimed = (point: Point): Aimed => [point, mayHoldFrame(elementAt(point))];

/** Where in a box to try once its middle is out of reach, as fractions, nearest the middle first. */
const FRACTIONS = [0.5, 0.3, 0.7, 0.1, 0.9];

const pointIn = (box: Box, across: number, down: number): Point => ({
  x: box.x + box.width * across,
  y: box.y + box.height * down,
});

export function scrollTo(element: Element, block: ScrollLogicalPosition): void {
  invoke(element, 'scrollIntoView', { block, inline: block, behavior: 'instant' });
  noteOwnScroll();
}

/** For a point in something larger than the viewport, which `scrollIntoView` can leave out of sight. */
function scrollToPoint(element: Element, point: () => Point | undefined): void {
  for (let scroller = parentOf(element); scroller; scroller = parentOf(scroller)) {
    const at = point();
    if (!at) return;
    const isPage = scroller === document.scrollingElement;
    const view = isPage ? new DOMRect(0, 0, innerWidth, innerHeight) : boxOf(scroller);
    const middle = pointIn(view, 0.5, 0.5);
    invoke(scroller, 'scrollBy', { left: at.x - middle.x, top: at.y - middle.y, behavior: 'instant' });
  }
  noteOwnScroll();
}

/** The first of `points` that reaches `target`, as the page lies or after scrolling `element`. */
function reach(element: Element, target: Element, points: () => Point[], lastResort = points): Point {
  const reaches = (point: Point): boolean => {
    const top = elementAt(point);
    return top !== null && isWithin(top, target);
  };
  const moves = [
    () => {},
    () => scrollTo(element, 'center'),
    () => scrollTo(element, 'end'),
    () => scrollTo(element, 'start'),
    () => {
      scrollTo(element, 'center');
      scrollToPoint(element, () => points()[0]);
    },
  ];
  for (const move of moves) {
    move();
    const point = points().find(reaches);
    if (point) return point;
  }
  const point = lastResort().find(reaches);
  if (point) return point;
  const [first] = points();
  const top = first && elementAt(first);
  throw new NotYet(top ? coveredBy(top, target) : `${markup(element)} is outside the viewport`);
}

/** Names the whole of what is in the way, such as the banner and not a word in it. */
function coveredBy(top: Element, target: Element): string {
  if (isWithin(target, top)) return `${markup(target)} takes no pointer events there; ${markup(top)} does`;
  let cover = top;
  for (let each = parentOf(top); each && !isWithin(target, each); each = parentOf(each)) cover = each;
  return `${markup(cover)} covers it`;
}

function pointsOn(element: Element, position: Point | null): Point[] {
  if (!position) return partsInView(element).map((part) => pointIn(part, 0.5, 0.5));
  const { x, y } = boxOf(element);
  return [{ x: x + element.clientLeft + position.x, y: y + element.clientTop + position.y }];
}

/** Other points than the middle, short of those on a control of its own inside the element. */
function pointsAllOver(element: Element): Point[] {
  return partsInView(element)
    .flatMap((part) => FRACTIONS.flatMap((down) => FRACTIONS.map((across) => pointIn(part, across, down))))
    .filter((point) => {
      const top = elementAt(point);
      const control = top && closest(top, 'a[href], button, input, select, textarea');
      return !control || isWithin(element, control);
    });
}

function checkBecomes(element: Element, checked: boolean): () => Promise<void> {
  return async () => {
    if (await soon(() => !element.isConnected || isIn(element, 'checked') === checked)) return;
    throw new Failure('rejected', `${markup(element)} was clicked, but did not change its state`);
  };
}

/** Checks that the element can take the gesture, and arms the guard for it. Null if there is nothing to do. */
export async function aim(spec: Spec, { gesture, position, force, suspect, checked }: Aim): Promise<Aimed | null> {
  const element = one(spec);
  if (checked !== null) {
    if (isIn(element, 'checked') === checked) return null;
    if (!checked && controlOf(element).matches('input[type=radio]')) {
      throw new Failure('invalid', 'a radio button cannot be unchecked; check another of its group');
    }
  }
  const check = checked === null ? undefined : checkBecomes(element, checked);
  if (force) {
    if (pointsOn(element, position).every((point) => !elementAt(point))) scrollTo(element, 'center');
    const [point] = pointsOn(element, position);
    if (!point) throw new Failure('invalid', `${markup(element)} is not visible`);
    arm({ gesture, target: null, check });
    return aimed(point);
  }
  // A press anywhere on a button or link counts as one on its content.
  const target = closest(element, 'button, [role=button], a, [role=link]') ?? element;
  requireVisible(element);
  if (gesture === 'press') for (const each of new Set([element, target])) requireEnabled(each);
  await requireStill(element, suspect);
  const middles = (): Point[] => pointsOn(element, position);
  const point = reach(element, target, middles, position ? middles : () => pointsAllOver(element));
  arm({ gesture, target, check });
  return aimed(point);
}

/** Carries a point from a child frame into this one, and sees that nothing here is in its way. */
export async function project(frameId: number, point: Point, force: boolean, suspect: boolean): Promise<Point> {
  const frame = known(frameId);
  const here = (): Point => transformed(frameToViewport(frame), point);
  if (force) return here();
  requireVisible(frame);
  await requireStill(frame, suspect);
  return reach(frame, frame, () => [here()]);
}

/** The child frame under a point, and the point in that frame's viewport. */
export function frameAt(point: Point): [number, Point] | null {
  const top = elementAt(point);
  if (!mayHoldFrame(top)) return null;
  const inner = transformed(frameToViewport(top).inverse(), point);
  return [idOf(top), inner];
}

export function pointerAnywhere(gesture: Aim['gesture']): void {
  arm({ gesture, target: null });
}

export async function boundsOf(spec: Spec, forPicture: boolean): Promise<Box | null> {
  const element = one(spec);
  if (forPicture) {
    requireVisible(element);
    await requireStill(element, false);
    scrollTo(element, 'nearest');
  }
  const { x, y, width, height } = boxOf(element);
  return isVisible(element) || invoke(element, 'getClientRects').length > 0 ? { x, y, width, height } : null;
}

/** Carries a box from a child frame into this one. */
export function boundsInParent(frameId: number, box: Box, forPicture: boolean): Box {
  const frame = known(frameId);
  const middle = (): Point => transformed(frameToViewport(frame), pointIn(box, 0.5, 0.5));
  if (forPicture && elementAt(middle()) !== frame) scrollToPoint(frame, middle);
  const matrix = frameToViewport(frame);
  const corners = [0, 1].flatMap((down) => [0, 1].map((across) => transformed(matrix, pointIn(box, across, down))));
  const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}
