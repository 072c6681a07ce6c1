import { expect as plainExpect } from '@playwright/test';
import { test } from '../../helpers/shop.js';

const expect = plainExpect.extend({
  toWait(_, timeout) {
    return { pass: this.timeout === timeout, message: () => `it waits ${this.timeout}` };
  },
});
let visits = 0;

test('has what the config says', async ({ page, cup }, { project, timeout }) => {
  expect([project.name, timeout, process.env.SHOP]).toEqual(['in order', 120_000, 'open']);
  expect([cup, page.viewportSize()]).toEqual(['a cup of mate', { width: 500, height: 400 }]);
  expect(0).toWait(60_000);
  visits++;
});

test('follows the test before it', () => expect(visits).toBe(1));
test('is retried', () => expect(test.info().retry).toBe(1));
test('is left out @never', () => {});

test.describe(() => {
  test.use({ drink: 'cocoa' });
  test('has its own options first', ({ cup }) => expect(cup).toBe('a cup of cocoa'));
});
