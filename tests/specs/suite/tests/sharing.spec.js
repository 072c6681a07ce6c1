// What tests share, and what a failure does to it. The logged events are compared.
import { expect, test } from '@playwright/test';

const note = (event) => console.log(`events: ${event}`);
const never = () => {
  throw new Error('this must not run');
};

test.describe('hooks', () => {
  test.describe.configure({ mode: 'default' });
  let [seen, earlier] = [];
  test.beforeAll(() => {
    seen = [];
    note('seed');
  });
  test.afterAll(() => note(`sweep after ${seen}`));

  for (const name of ['one', 'two']) {
    test(`${name} has a context of its own`, async ({ page }) => {
      await page.goto('/');
      expect(earlier?.isClosed()).not.toBe(false);
      earlier = page;
      seen.push(name);
    });
  }
  test.describe('inner', () => {
    test.beforeAll(() => note('enter'));
    test.afterAll(() => note('leave'));
    test('three', () => seen.push('three'));
    test('skipped: in between', () => test.skip());
    test('four', () => seen.push('four'));
  });
  test('fails: five', never);
  test('six starts afresh', () => seen.push('six'));
  test('fails: by a dropped rejection', async () => {
    Promise.reject(new Error('dropped'));
    await new Promise(() => {});
  });
});

test.describe('a series', () => {
  test.describe.configure({ mode: 'serial', retries: 1 });
  let page;
  test.beforeAll(async ({ browser }) => {
    page = await browser.newPage();
  });
  test.afterAll(() => page.close());

  test('opens a page', async () => {
    await page.goto('/about.html');
  });
  test('finds it there on the second try', () => expect(page.url()).toMatch(test.info().retry ? /about/ : /^$/));
  test('goes on', () => note(`try ${test.info().retry}`));
});

test.describe('a broken hook', () => {
  test.describe.configure({ mode: 'default' });
  test.describe(() => {
    test.beforeAll(never);
    test.afterAll(() => note('sweep'));
    test('fails: first', () => {});
    test('skipped: second', never);
  });
  test('leaves the others', () => {});
});

test.describe('a hook that skips', () => {
  test.beforeAll(() => test.skip());
  test('skipped: first', never);
  test('skipped: second', never);
});

test.describe('a hook that wants a page', () => {
  test.beforeAll(({ page }) => page);
  test('fails: for it', () => {});
});
