// The open contexts and pages that the script has objects for, by the host's ids.

import type { BrowserContext } from './context.ts';
import type { Page } from './page.ts';

export const contexts = new Map<number, BrowserContext>();
export const pages = new Map<number, Page>();
