import * as read from 'tabwarden:browser/read@0.1.0';
import type * as api from 'tabwarden';
import { settle } from '../runtime/loop.ts';
import { withoutDefaults } from './arguments.ts';
import { invalid } from './errors.ts';
import { keep } from './files.ts';
import { Finder } from './finder.ts';

function imageType(path: string): string {
  if (/\.png$/i.test(path)) return 'png';
  if (/\.jpe?g$/i.test(path)) return 'jpeg';
  throw invalid(`cannot tell the image type of ${path}: end it with .png or .jpg, or give \`type\``);
}

function maskOf(locator: api.Locator): string {
  if (!(locator instanceof Finder)) throw invalid('mask: expected locators');
  return locator.selector;
}

export function screenshot(target: Finder, { path, type, mask, ...given }: api.ScreenshotOptions = {}) {
  const options = target.timed(given, { type: type ?? (path && imageType(path)), mask: mask?.map(maskOf) });
  return keep(settle(read.screenshot(target.home.id, target.selector, options)), path);
}

export function pdf(target: Finder, { path, ...given }: api.PdfOptions = {}) {
  const options = target.timed(withoutDefaults(given, { displayHeaderFooter: false }));
  return keep(settle(read.pdf(target.home.id, options)), path);
}
