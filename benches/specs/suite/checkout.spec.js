import { expect } from '@playwright/test';
import { KINDS, test } from './shop.js';

for (const [index, kind] of KINDS.entries()) {
  for (const country of ['Japan', 'Kenya', 'Peru']) {
    test(`${kind} is ordered to ${country}`, async ({ page, catalog }) => {
      await test.step('fill the cart', async () => {
        await catalog.add(`${kind} 100 g`);
        await catalog.add(`${kind} 250 g`);
        await page.getByRole('link', { name: 'Cart' }).click();
        await expect(page.getByRole('row')).toHaveCount(2);
        await expect(page.getByRole('status')).toHaveText(`$${(index + 1) * 7}`);
      });
      await test.step('order', async () => {
        const order = page.getByRole('button', { name: 'Place order' });
        await page.getByLabel('Full name').fill('A. Customer');
        await page.getByLabel('Street').fill('1 High Street');
        await page.getByLabel('Country').selectOption(country);
        await expect(order).toBeDisabled();
        await page.getByLabel('I accept the terms').check();
        await order.click();
      });
      await expect(page.getByRole('heading')).toContainText(`on its way to ${country}`);
    });
  }
}
