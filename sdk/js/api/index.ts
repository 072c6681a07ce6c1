// The Playwright-shaped API. It spells selectors and maps events; finding, waiting and retrying are the host's.

import * as read from 'tabwarden:browser/read@0.1.0';
import type * as api from 'tabwarden';
import { TimeoutError } from '../runtime/errors.ts';
import { onEvent, settle } from '../runtime/loop.ts';
import { Browser, chromium } from './browser.ts';
import { BrowserContext } from './context.ts';
import { devices } from './devices.ts';
import { dispatch } from './dispatch.ts';
import type { Page } from './page.ts';
import { contexts } from './registry.ts';
import { setTestIdAttribute } from './selector.ts';
import { refuse, refuseUnoffered } from './unoffered.ts';

refuseUnoffered();
onEvent(dispatch);

/** What a script's default export is given: the session's active context and tab. */
export async function fixtures(): Promise<{ page: Page; context: BrowserContext; browser: Browser }> {
  const browser = new Browser();
  let active: { context: BrowserContext; tab: number | null } | undefined;
  for (const info of await settle(read.contexts())) {
    // The script's top level may have taken a context for itself.
    if (contexts.has(info.id)) continue;
    const context = new BrowserContext(browser, info.id);
    for (const tab of info.tabs) context.adopt(tab);
    if (info.active) active = { context, tab: info.activeTab };
  }
  const { context, tab } = active ?? { context: await browser.newContext(), tab: null };
  return { page: tab === null ? await context.newPage() : context.adopt(tab), context, browser };
}

async function newRequestContext({ timeout, ...given }: api.ContextOptions & api.Timeout = {}) {
  const context = await new Browser().newContext(given);
  if (timeout !== undefined) context.setDefaultTimeout(timeout);
  return Object.assign(context.request, { ownsContext: true });
}

const offered: Omit<typeof api, 'test' | 'expect'> = {
  chromium,
  devices,
  errors: { TimeoutError },
  request: { newContext: newRequestContext },
  selectors: refuse({ setTestIdAttribute }, 'selectors', 'register'),
};

const LAUNCHERS = 'connect launch launchPersistentContext launchServer';
const named = { ...offered, firefox: refuse({}, 'firefox', LAUNCHERS), webkit: refuse({}, 'webkit', LAUNCHERS) };
const playwright = { ...named, default: named };

/** The built-in modules that scripts may import, by name. */
export const modules: Record<string, object> = { playwright, 'playwright-core': playwright, tabwarden: playwright };
