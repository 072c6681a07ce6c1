// Runs flow.mjs on each row under Playwright: one browser, and a context for each row.
import { chromium } from 'playwright-core';
import { executablePath } from '../peers/browser.mjs';
import { eachRow } from './each.mjs';
import flow from './flow.mjs';

const browser = await chromium.launch({ executablePath });
await eachRow(async (input) => {
  const context = await browser.newContext();
  const value = await flow({ page: await context.newPage(), input });
  await context.close();
  return value;
}).finally(() => browser.close());
