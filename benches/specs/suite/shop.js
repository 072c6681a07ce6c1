import { test as base } from '@playwright/test';

export const KINDS = 'Assam,Bancha,Ceylon,Darjeeling,Earl Grey,Genmaicha,Jasmine,Keemun,Matcha,Rooibos'.split(',');

class Catalog {
  constructor(page) {
    this.products = page.getByRole('listitem');
    this.count = page.getByTestId('count');
  }

  add(name) {
    return this.products.filter({ hasText: name }).getByRole('button', { name: 'Add to cart' }).click();
  }
}

export const test = base.extend({
  catalog: async ({ page }, use) => {
    await page.goto('/catalog.html');
    await use(new Catalog(page));
  },
});
