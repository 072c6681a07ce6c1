// Runs a flow.mjs under Playwright, with its defaults.
import { chromium } from 'playwright-core';
import { executablePath } from './browser.mjs';
import { flow, input } from './runner.mjs';

const browser = await chromium.launch({ executablePath });
try {
  const context = await browser.newContext();
  const page = await context.newPage();
  console.log(JSON.stringify(await flow({ page, context, browser, input })));
} finally {
  await browser.close();
}
