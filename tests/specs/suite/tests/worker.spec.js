import { test as base, expect } from '@playwright/test';

const test = base.extend({
  account: [
    async ({ browser }, use) => {
      const page = await browser.newPage();
      await page.close();
      await use({ locale: 'de-DE', orders: [] });
    },
    { scope: 'worker' },
  ],
  locale: ({ account }, use) => use(account.locale),
});

test('an option comes from a worker fixture', ({ page, account, locale }) => {
  account.orders.push(page.url(), locale);
});

test.describe(() => {
  test.use({ viewport: { width: 300, height: 200 } });
  test('which is set up once', ({ page, account }) => {
    expect([account.orders, page.viewportSize().width]).toEqual([['about:blank', 'de-DE'], 300]);
  });
});
