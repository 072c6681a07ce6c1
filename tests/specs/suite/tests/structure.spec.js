import { randomBytes, randomUUID } from 'node:crypto';
import { expect, test } from '@playwright/test';

const never = () => {
  throw new Error('this must not run');
};

test.skip('skipped: where it is declared', never);
test.fixme('skipped: to be fixed', never);
test.describe
  .skip('a group', () => test('skipped: with its group', never));
test.describe('by a function', () => {
  test.skip(({ browserName }) => browserName === 'chromium', 'not here');
  test('skipped: by its fixtures', never);
});
test('skipped: as it runs', () => {
  test.skip(false);
  test.skip(true, 'a reason');
  never();
});

test.fail('is meant to fail', never);
test('fails: is meant to fail, and passes', () => test.fail());
test('fails: by its timeout', async () => {
  test.setTimeout(50);
  await new Promise(() => {});
});
test('fails: softly', () => {
  expect.soft(1).toBe(2);
  console.log(`events: ${test.info().errors.length} soft`);
});

test.describe('info', { tag: '@shop' }, () => {
  test.describe.configure({ timeout: 100_000 });
  test('knows its test', { tag: ['@fast'], annotation: { type: 'note', description: 'x' } }, async () => {
    test.slow();
    expect(test.info()).toMatchObject({
      title: 'knows its test',
      tags: ['@shop', '@fast'],
      timeout: 300_000,
      retry: 0,
    });
    expect(test.info().titlePath.slice(1)).toEqual(['info', 'knows its test']);
    expect(test.info().annotations.map(({ type }) => type)).toEqual(['note', 'slow']);
    expect(await test.step('outer', () => test.step('inner', () => 7))).toBe(7);
  });
});

test('makes up names', () => expect(`${randomUUID()} ${randomBytes(2).toString('hex')}`).toMatch(/^\S{36} \w{4}$/));

test.describe('retries', () => {
  test.describe.configure({ retries: 1 });
  test('passes the second time', () => expect(test.info().retry).toBe(1));
});

test.describe
  .serial('in series', () => {
    test('comes first', () => expect(test.info().status).toBe('passed'));
    test('fails: second', never);
    test('skipped: third', never);
  });
