import { expect, test } from '@playwright/test';
import search from './script.js';

test('finds tea', async ({ page }) => {
  expect(await search({ page, input: { query: 'tea' } })).toEqual(['Green tea', 'Black tea']);
});
