// Runs flow.mjs on each row under Playwright, as `node playwright.mjs ROWS JOBS`: one browser, a context for each row.
import { readFileSync } from 'node:fs';
import { chromium } from 'playwright-core';
import flow from './flow.mjs';

const [file, jobs] = process.argv.slice(2);
const rows = readFileSync(file, 'utf8').trim().split('\n').entries();
const browser = await chromium.launch({ executablePath: process.env.TABWARDEN_BROWSER });

async function work() {
  for (const [index, line] of rows) {
    const context = await browser.newContext();
    const value = await flow({ page: await context.newPage(), input: JSON.parse(line) });
    await context.close();
    console.log(JSON.stringify({ row: index + 1, status: 'done', value }));
  }
}

try {
  await Promise.all(Array.from({ length: Number(jobs) }, work));
} finally {
  await browser.close();
}
