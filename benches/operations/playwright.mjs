// Playwright has no Markdown, so it gets the usual recipe: the page's HTML through Turndown.
import Turndown from 'turndown';
import { timeAll } from './rounds.mjs';
import { operationsOn } from './script.mjs';

export default ({ page, input }) =>
  timeAll({ ...operationsOn(page), markdown: async () => new Turndown().turndown(await page.content()) }, input);
