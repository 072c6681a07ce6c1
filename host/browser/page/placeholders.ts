// Marks that the host fills in, since only it knows a tab's refs and the content of its frames.

import { idOf } from './registry.ts';

/** Becomes the element's ref, such as `e12`. */
export const refPlaceholder = (element: Element): string => `\u0001${idOf(element)}\u0002`;

/** Becomes the frame's own output. It must be alone on its line, after any indentation. */
export const framePlaceholder = (frame: Element): string => `\u0003${idOf(frame)}\u0002`;

/** Page text with no control characters but tabs and line feeds, so that it holds no mark and can steer no terminal. */
export const harmless = (text: string): string => text.replace(/[^\P{Cc}\t\n]/gu, '').toWellFormed();
