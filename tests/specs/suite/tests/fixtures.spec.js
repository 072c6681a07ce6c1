import { expect, mergeTests, test as plain } from '@playwright/test';
import { test } from '../helpers/shop.js';

test.describe('hooks', () => {
  let isReady = false;
  test.beforeAll(() => {
    isReady = true;
  });
  test.beforeEach(({ events }) => events.push('outer'));
  test.afterEach(({ events }, { status }) => events.push(`/outer:${status}`));

  test.describe('inner', () => {
    test.beforeEach('with a title', ({ events }) => events.push('inner'));
    test.afterEach(({ events }) => events.push('/inner'));

    test('order', ({ cup, events }) => {
      expect([isReady, cup]).toEqual([true, 'a cup of tea']);
      events.push('body');
    });

    test('fails: and is cleaned up after', ({ cup }) => expect(cup).toBe('coffee'));
  });
});

test.describe('options', () => {
  test.use({ drink: 'cocoa' });
  test('are set by use', ({ cup }) => expect(cup).toBe('a cup of cocoa'));

  test.describe(() => {
    test.use({ drink: undefined });
    test('are reset by undefined', ({ cup }) => expect(cup).toBe('a cup of tea'));
  });
});

const hot = test.extend({ cup: ({ cup }, use) => use(`${cup}, hot`) });
hot('a fixture builds on the one it overrides', ({ cup }) => expect(cup).toBe('a cup of tea, hot'));

const merged = mergeTests(test, plain.extend({ spoons: 2 }));
merged('tests merge', ({ drink, spoons }) => expect([drink, spoons]).toEqual(['tea', 2]));

const leaky = plain.extend({
  tap: async ({ browserName }, use) => {
    await use(browserName);
    throw new Error('it leaks');
  },
});
leaky('fails: in a tear-down', ({ tap }) => expect(tap).toBe('chromium'));
