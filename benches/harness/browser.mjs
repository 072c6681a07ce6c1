import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const NAMES = [
  'chromium-headless-shell',
  'chrome-headless-shell',
  'chromium',
  'google-chrome',
  'Google Chrome.app/Contents/MacOS/Google Chrome',
];

/** The browser that every peer drives. The headless shell is the quickest, so it comes first. */
export function findBrowser() {
  const folders = ['/usr/lib/chromium', '/Applications', ...process.env.PATH.split(delimiter)];
  const candidates = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  const browser = process.env.TABWARDEN_BROWSER ?? candidates.find(existsSync);
  if (!browser) throw new Error('found no browser: name one with --browser');
  return browser;
}
