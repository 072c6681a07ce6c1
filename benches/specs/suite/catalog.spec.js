import { expect } from '@playwright/test';
import { KINDS, test } from './shop.js';

for (const kind of KINDS) {
  test.describe(kind, () => {
    test('is listed', async ({ catalog }) => {
      await expect(catalog.products).toHaveCount(40);
      await expect(catalog.products.getByRole('heading', { name: `${kind} 50 g` })).toBeVisible();
    });

    test('is found by a search', async ({ page, catalog }) => {
      await page.getByPlaceholder('Search').fill(kind.toLowerCase());
      await expect(catalog.products).toHaveCount(4);
      await expect(catalog.products.first()).toContainText(`${kind} 50 g`);
    });

    test('is sorted by price', async ({ page, catalog }) => {
      await page.getByPlaceholder('Search').fill(kind);
      await page.getByLabel('Sort').selectOption('Price, highest first');
      await expect(catalog.products.getByRole('heading')).toHaveText([500, 250, 100, 50].map((g) => `${kind} ${g} g`));
    });

    test('goes into the cart', async ({ catalog }) => {
      for (const grams of [50, 100, 250]) await catalog.add(`${kind} ${grams} g`);
      await expect(catalog.count).toHaveText('3');
    });

    test('is in no other search', async ({ page, catalog }) => {
      await page.getByPlaceholder('Search').pressSequentially(`${kind} latte`);
      await expect(catalog.products).toHaveCount(0);
      await page.getByPlaceholder('Search').clear();
      await expect(catalog.products).toHaveCount(40);
    });
  });
}
