import type { ContextOptions } from 'tabwarden';
import { invalid } from './errors.ts';

const BLINK = 'AppleWebKit/537.36 (KHTML, like Gecko) Chrome/156.0.0.0';
const WINDOWS = `Mozilla/5.0 (Windows NT 10.0; Win64; x64) ${BLINK} Safari/537.36`;

function android(system: string): string {
  return `Mozilla/5.0 (Linux; Android ${system}) ${BLINK} Mobile Safari/537.36`;
}

function apple(system: string, version: string): string {
  const webKit = `AppleWebKit/605.1.15 (KHTML, like Gecko) Version/${version} Mobile/15E148 Safari/604.1`;
  return `Mozilla/5.0 (${system} ${version.replace('.', '_')} like Mac OS X) ${webKit}`;
}

function desktop(userAgent: string): ContextOptions {
  return { userAgent, viewport: { width: 1280, height: 720 }, deviceScaleFactor: 1, isMobile: false, hasTouch: false };
}

function handheld(userAgent: string, width: number, height: number, deviceScaleFactor: number): ContextOptions {
  return { userAgent, viewport: { width, height }, deviceScaleFactor, isMobile: true, hasTouch: true };
}

const KNOWN: Record<string, ContextOptions> = {
  'Desktop Chrome': desktop(WINDOWS),
  'Desktop Edge': desktop(`${WINDOWS} Edg/156.0.0.0`),
  // Config files name these two, for projects that are then left out.
  'Desktop Firefox': { defaultBrowserType: 'firefox' } as ContextOptions,
  'Desktop Safari': { defaultBrowserType: 'webkit' } as ContextOptions,
  'Pixel 5': handheld(android('11; Pixel 5'), 393, 727, 2.75),
  'Pixel 7': handheld(android('14; Pixel 7'), 412, 839, 2.625),
  'iPhone 12': handheld(apple('iPhone; CPU iPhone OS', '14.2'), 390, 664, 3),
  'iPhone 13': handheld(apple('iPhone; CPU iPhone OS', '15.0'), 390, 664, 3),
  'iPhone 14': handheld(apple('iPhone; CPU iPhone OS', '16.0'), 390, 664, 3),
  'iPhone 15': handheld(apple('iPhone; CPU iPhone OS', '17.5'), 393, 659, 3),
  'iPad Pro 11': handheld(apple('iPad; CPU OS', '12.2'), 834, 1194, 2),
};

/** An unknown device is an error, since spreading `undefined` would silently give a desktop. */
export const devices = new Proxy(KNOWN, {
  get(known, name) {
    if (typeof name === 'symbol' || name in known || !/[A-Z].* /.test(name)) return Reflect.get(known, name);
    throw invalid(`tabwarden does not know the device "${name}"\n  it knows ${Object.keys(known).join(', ')}`);
  },
});
