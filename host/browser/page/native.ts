// The DOM's own members, taken from its prototypes. A form's fields shadow the form's members even in an isolated
// world (`<input name="children">`), so a node that might be a form or a document is read only through these.

function getter<Owner, Key extends keyof Owner>(prototype: Owner, key: Key): (node: Owner) => Owner[Key] {
  const get = Object.getOwnPropertyDescriptor(prototype, key)?.get as () => Owner[Key];
  return (node) => get.call(node);
}

const nodeTypeOf = getter(Node.prototype, 'nodeType');
export const documentOf = getter(Node.prototype, 'ownerDocument');
export const isConnected = getter(Node.prototype, 'isConnected');
export const parentNodeOf = getter(Node.prototype, 'parentNode');
export const firstChildOf = getter(Node.prototype, 'firstChild');
export const nextSiblingOf = getter(Node.prototype, 'nextSibling');
export const textContentOf = getter(Node.prototype, 'textContent');
/** In lower case, but for some SVG elements. */
export const tagOf = getter(Element.prototype, 'localName');
export const shadowOf = getter(Element.prototype, 'shadowRoot');
export const slotOf = getter(Element.prototype, 'assignedSlot');
export const firstElementOf = getter(Element.prototype, 'firstElementChild');
export const nextElementOf = getter(Element.prototype, 'nextElementSibling');
export const previousElementOf = getter(Element.prototype, 'previousElementSibling');

/** Reads any other member, more slowly. */
export function member<Owner extends Node, Key extends keyof Owner>(node: Owner, key: Key): Owner[Key] {
  return Reflect.get(Object.getPrototypeOf(node), key, node);
}

type ArgumentsOf<Method> = Method extends (...args: never[]) => unknown ? unknown[] : never;
type ResultOf<Method> = Method extends (...args: never[]) => infer Result ? Result : never;

/** Calls any other method. */
export function invoke<Owner extends Node, Key extends keyof Owner>(
  node: Owner,
  key: Key,
  ...args: ArgumentsOf<Owner[Key]>
): ResultOf<Owner[Key]> {
  return Reflect.apply(member(node, key) as () => ResultOf<Owner[Key]>, node, args);
}

export const isElement = (node: Node): node is Element => nodeTypeOf(node) === 1;
export const isText = (node: Node): node is Text => nodeTypeOf(node) === 3;
export const isDocument = (node: Node): node is Document => nodeTypeOf(node) === 9;

const { getAttribute, matches: nativeMatches, closest: nativeClosest, checkVisibility } = Element.prototype;

export const attribute = (element: Element, name: string): string | null => getAttribute.call(element, name);
export const hasAttribute = (element: Element, name: string): boolean => attribute(element, name) !== null;
export const matches = (element: Element, css: string): boolean => nativeMatches.call(element, css);
export const closest = (element: Element, css: string): Element | null => nativeClosest.call(element, css);
export const boxOf = (element: Element): DOMRect => Element.prototype.getBoundingClientRect.call(element);

/** The document or shadow root that a connected node is in. */
export const treeOf = (node: Node) => Node.prototype.getRootNode.call(node) as Document | ShadowRoot;

/** Whether the element has a box, however small, and `visibility` lets it show. */
export const isRendered = (element: Element): boolean => checkVisibility.call(element, { visibilityProperty: true });

export function selectIn(root: Document | ShadowRoot | Element, css: string): NodeListOf<Element> {
  const select: (css: string) => NodeListOf<Element> = member(root as ParentNode, 'querySelectorAll');
  return select.call(root, css);
}

/** In a frame that may not run scripts, no listener, observer or timer is called, not even ours. */
export const isScriptless = (): boolean => matchMedia('(scripting: none)').matches;
