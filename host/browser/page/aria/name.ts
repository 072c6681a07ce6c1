// Accessible names and descriptions, after the W3C's accname and HTML-AAM. Where they leave a choice, it is Playwright's.

import { displayOf } from '../dom.ts';
import { ariaLabelsOf, isButtonInput, isPassword, isTextField, labelsOf, shownValueOf } from '../fields.ts';
import { attribute, isElement, isText, parentNodeOf, tagOf, textContentOf } from '../native.ts';
import { inOnePass } from '../pass.ts';
import { fold, isAmong } from '../strings.ts';
import { childNodesOf, flatChildrenOf, referencedBy, selectRendered } from '../tree.ts';
import { generatedAround, replacementOf } from './generated.ts';
import { forbidsName, isPresentational, roleOf } from './role.ts';
import { isCode, isHiddenFromAria } from './state.ts';

/** Below this depth only plain text counts, so that no page can overflow the stack. */
const MAX_DEPTH = 256;

const NAMED_BY_CONTENT = `button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox menuitemradio
  option radio row rowheader switch tab tooltip treeitem`;
/** The other roles whose content counts toward the name of an element around them. */
const LENDS_CONTENT = `caption code contentinfo definition deletion emphasis insertion list listitem mark none paragraph
  presentation region rowgroup strong subscript superscript table term time`;

/** How the computation came to an element. */
interface Route {
  /** Shared by the whole computation, so that each element speaks once. */
  readonly visited: Set<Element>;
  readonly includeHidden: boolean;
  /** `content` is inside the named element, and `caption` is a legend or the like. */
  readonly via: 'self' | 'content' | 'labelledby' | 'label' | 'caption' | 'describedby';
  /** Whether it went through a hidden label, all of whose content counts. */
  readonly throughHidden: boolean;
}

export const isNamedByContent = (element: Element): boolean =>
  isAmong(roleOf(element), NAMED_BY_CONTENT) || tagOf(element) === 'summary';

export function nameOf(element: Element, includeHidden = false): string {
  if (forbidsName(roleOf(element))) return '';
  return inOnePass(() => fold(textOf(element, startRoute(includeHidden), 0)));
}

export function descriptionOf(element: Element, includeHidden = false): string {
  if (attribute(element, 'aria-describedby') === null) {
    return fold(attribute(element, 'aria-description') ?? attribute(element, 'title') ?? '');
  }
  const sources = referencedBy(element, 'aria-describedby');
  return inOnePass(() => fold(follow(sources, 'describedby', startRoute(includeHidden), 0)));
}

/** The text nodes and elements that an element shows or owns. */
export function ariaChildrenOf(element: Element): Node[] {
  const tag = tagOf(element);
  const hidesText =
    (tag === 'details' && attribute(element, 'open') === null) || (tag === 'option' && filled(element, 'label'));
  const children = flatChildrenOf(element);
  const shown = hidesText ? children.filter((child) => isElement(child) || parentNodeOf(child) !== element) : children;
  const owned = referencedBy(element, 'aria-owns');
  return owned.length > 0 ? [...shown, ...owned] : shown;
}

/** Whether the element's text is set apart from its neighbours'. */
export const breaksText = (element: Element): boolean => displayOf(element) !== 'inline' || tagOf(element) === 'br';

function startRoute(includeHidden: boolean): Route {
  return { visited: new Set(), includeHidden, via: 'self', throughHidden: false };
}

/** An attribute, unless it is blank. */
function filled(element: Element, name: string): string | undefined {
  const value = attribute(element, name);
  return value?.trim() ? value : undefined;
}

function follow(sources: readonly Element[], via: Route['via'], route: Route, depth: number): string {
  const texts = sources.map((source) => {
    const throughHidden = isHiddenFromAria(source) || (via === 'caption' && route.throughHidden);
    return textOf(source, { ...route, via, throughHidden }, depth + 1);
  });
  return texts.filter(Boolean).join(' ');
}

function textOf(element: Element, route: Route, depth: number): string {
  if (route.visited.has(element) || isCode(element)) return '';
  if (!route.includeHidden && !route.throughHidden && isHiddenFromAria(element)) return '';
  if (depth > MAX_DEPTH) return textContentOf(element) ?? '';

  // An element may be among its own labels, so it counts as visited only after them.
  const labels = ariaLabelsOf(element);
  const labelled = labels.length > 0 && route.via !== 'labelledby' && follow(labels, 'labelledby', route, depth);
  if (labelled && /\S/.test(labelled)) return labelled;
  route.visited.add(element);

  const role = roleOf(element);
  const isEmbedded = route.via !== 'self' && route.via !== 'describedby' && !labels.includes(element);
  const inner: Route = route.via === 'self' ? { ...route, via: 'content' } : route;
  const given =
    (isEmbedded ? valueOfControl(element, role, inner, depth) : undefined) ??
    filled(element, 'aria-label') ??
    (isPresentational(role) ? undefined : nativeTextOf(element, labels.length > 0, inner, depth));
  if (given !== undefined) return given;

  const content = usesContent(element, role, route) ? contentOf(element, inner, depth) : '';
  if (route.via === 'self' ? content.trim() : content) return content;
  return (!isPresentational(role) && filled(element, 'title')) || '';
}

function usesContent(element: Element, role: string, { via }: Route): boolean {
  if (via === 'self') return isNamedByContent(element);
  return via !== 'content' || !role || isAmong(role, LENDS_CONTENT) || isNamedByContent(element);
}

function contentOf(element: Element, route: Route, depth: number): string {
  const { before, after } = generatedAround(element);
  const replacement = replacementOf(element);
  if (replacement !== null) return before + replacement + after;
  let text = before;
  for (const child of ariaChildrenOf(element)) {
    if (isText(child)) text += child.data;
    else if (isElement(child)) {
      const gap = breaksText(child) ? ' ' : '';
      text += gap + textOf(child, route, depth + 1) + gap;
    }
  }
  return text + after;
}

/** A control inside another element's label speaks with its value. */
function valueOfControl(element: Element, role: string, route: Route, depth: number): string | undefined {
  switch (role) {
    case 'textbox':
    case 'searchbox':
      return isTextField(element) ? shownValueOf(element) : (textContentOf(element) ?? '');
    case 'combobox':
    case 'listbox': {
      const chosen = chosenOptionsOf(element);
      if (chosen.length === 0 && isTextField(element)) return shownValueOf(element);
      return chosen.map((option) => textOf(option, route, depth + 1)).join(' ');
    }
    case 'meter':
    case 'progressbar':
    case 'scrollbar':
    case 'slider':
    case 'spinbutton': {
      const declared = attribute(element, 'aria-valuetext') ?? attribute(element, 'aria-valuenow');
      if (declared !== null) return declared;
      return isTextField(element) && isPassword(element) ? shownValueOf(element) : (attribute(element, 'value') ?? '');
    }
    case 'menu':
      return '';
    default:
      return undefined;
  }
}

export function chosenOptionsOf(list: Element): Element[] {
  if (list instanceof HTMLSelectElement) {
    return list.selectedOptions.length > 0 ? [...list.selectedOptions] : [...list.options].slice(0, 1);
  }
  const holders = [list, ...referencedBy(list, 'aria-owns')];
  const selected = holders.flatMap((holder) => selectRendered(holder, '[aria-selected="true" i]'));
  return selected.filter((element) => roleOf(element) === 'option');
}

/** The name that HTML or SVG gives. Undefined leaves it to the element's content. */
function nativeTextOf(element: Element, hasAriaLabels: boolean, route: Route, depth: number): string | undefined {
  const tag = tagOf(element);
  const title = () => attribute(element, 'title') ?? '';
  const labels = () => {
    const found = hasAriaLabels ? [] : labelsOf(element);
    return found.length > 0 ? follow(found, 'label', route, depth) : undefined;
  };
  const child = (wanted: string, via: Route['via']) => {
    const found = childNodesOf(element).find((node): node is Element => isElement(node) && tagOf(node) === wanted);
    return found && follow([found], via, route, depth);
  };
  switch (tag) {
    case 'input':
    case 'textarea':
      if (isButtonInput(element)) {
        return filled(element, 'value') ?? { submit: 'Submit', reset: 'Reset', button: title() }[element.type];
      }
      return labels() ?? unlabelledNameOf(element);
    case 'meter':
    case 'output':
    case 'progress':
    case 'select':
      return labels() ?? title();
    case 'button':
      return labels();
    case 'fieldset':
      return child('legend', 'caption') ?? title();
    case 'figure':
      return child('figcaption', 'caption') ?? title();
    case 'table':
      return child('caption', 'caption') ?? filled(element, 'summary');
    case 'area':
    case 'img':
      return filled(element, 'alt') ?? title();
    case 'optgroup':
    case 'option':
      return filled(element, 'label');
    default:
      if (element instanceof SVGElement) return child('title', 'labelledby') ?? filled(element, 'xlink:title');
      return tag.includes('-') ? labels() : undefined;
  }
}

function unlabelledNameOf(field: Element): string {
  const type = isTextField(field) ? field.type : '';
  if (type === 'file') return 'Choose File';
  if (type === 'image') return filled(field, 'alt') ?? filled(field, 'title') ?? 'Submit';
  const takesPlaceholder = isAmong(type, 'email number password search tel text textarea url');
  return attribute(field, 'title') || (takesPlaceholder && attribute(field, 'placeholder')) || '';
}
