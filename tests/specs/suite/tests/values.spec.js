import { expect as base, test } from '@playwright/test';

const expect = base.extend({
  toBeEven: (received) => ({ pass: received % 2 === 0, message: () => `${received} is odd` }),
});

class Cup {
  size = 1;
}
const loop = (value) => Object.assign(value, { self: value });
const spill = () => {
  throw new RangeError('too full');
};

/** Each row is a value, a matcher with its arguments, and whether it holds. */
const ROWS = [
  [Number.NaN, ['toBe', Number.NaN], true],
  [0, ['toBe', -0], false],
  [{}, ['toBe', {}], false],
  [{ a: 1, b: undefined }, ['toEqual', { a: 1 }], true],
  [{ a: 1, b: 2 }, ['toEqual', { a: 1 }], false],
  [{ a: 1, b: undefined }, ['toStrictEqual', { a: 1 }], false],
  [new Cup(), ['toEqual', { size: 1 }], true],
  [new Cup(), ['toStrictEqual', { size: 1 }], false],
  [[1], ['toEqual', { 0: 1 }], false],
  [[1, undefined], ['toEqual', [1]], true],
  [[1, 2], ['toEqual', [1]], false],
  [new Array(1), ['toStrictEqual', []], false],
  [new TypeError('a'), ['toEqual', new Error('a')], true],
  ['1', ['toEqual', 1], false],
  [new Set([1, { a: 2 }]), ['toEqual', new Set([{ a: 2 }, 1])], true],
  [new Map([['a', 1]]), ['toEqual', new Map([['a', 2]])], false],
  [new Date(1), ['toEqual', new Date(2)], false],
  [/a/g, ['toEqual', /a/], false],
  [new URL('http://a.test/'), ['toEqual', new URL('http://b.test/')], false],
  [new Error('a'), ['toEqual', new Error('b')], false],
  [Buffer.from('a'), ['toEqual', Buffer.from('b')], false],
  [loop({ a: 1 }), ['toEqual', loop({ a: 1 })], true],
  [{ a: [{ b: 1, c: 2 }], d: 3 }, ['toMatchObject', { a: [{ b: 1 }] }], true],
  [{ a: [1, 2] }, ['toMatchObject', { a: [1] }], false],
  [{}, ['toMatchObject', { a: undefined }], false],
  [{ a: new Date(1) }, ['toMatchObject', { a: new Date(2) }], false],
  [{ a: [{ b: 0 }] }, ['toHaveProperty', 'a[0].b', 0], true],
  [{ a: {} }, ['toHaveProperty', ['a', 'b']], false],
  [0.1 + 0.2, ['toBeCloseTo', 0.3], true],
  [0.31, ['toBeCloseTo', 0.3, 2], false],
  [2, ['toBeGreaterThan', 2], false],
  [2n, ['toBeGreaterThanOrEqual', 2], true],
  [1, ['toBeLessThan', 2], true],
  [3, ['toBeLessThanOrEqual', 2], false],
  [null, ['toBeDefined'], true],
  [null, ['toBeUndefined'], false],
  [null, ['toBeNull'], true],
  ['a', ['toBeNaN'], false],
  ['', ['toBeFalsy'], true],
  [[], ['toBeTruthy'], true],
  [new Cup(), ['toBeInstanceOf', Cup], true],
  ['green tea', ['toContain', 'n t'], true],
  [[{}], ['toContain', {}], false],
  [new Set([{}]), ['toContainEqual', {}], true],
  ['tea', ['toHaveLength', 3], true],
  ['tea', ['toMatch', /^t/g], true],
  ['tea', ['toMatch', '.'], false],
  [spill, ['toThrow', 'full'], true],
  [spill, ['toThrow', TypeError], false],
  [spill, ['toThrow', new Error('full')], false],
  [() => {}, ['toThrow'], false],
  [[1, 'a'], ['toEqual', [expect.any(Number), expect.anything()]], true],
  [null, ['toEqual', expect.anything()], false],
  [[1, 2], ['toEqual', expect.arrayContaining([2, 1])], true],
  [[1, 2], ['toEqual', expect.not.arrayContaining([2])], false],
  [{ a: { b: 1, c: 2 } }, ['toEqual', expect.objectContaining({ a: { b: 1 } })], false],
  [{ a: 'tea', b: 1 }, ['toEqual', expect.objectContaining({ a: expect.stringMatching('^t') })], true],
  [{ a: 'tea' }, ['toMatchObject', { a: expect.stringContaining('x') }], false],
  [[0.1 + 0.2], ['toEqual', [expect.closeTo(0.3)]], true],
  [3, ['toBeEven'], false],
];

function passes(assertion) {
  try {
    assertion();
    return true;
  } catch {
    return false;
  }
}

test('each matcher holds or its negation does', () => {
  const wrong = ROWS.filter(([received, [name, ...expected], holds]) => {
    const found = [expect(received), expect(received).not].map((matchers) => passes(() => matchers[name](...expected)));
    return found[0] !== holds || found[1] === holds;
  });
  if (wrong.length > 0) throw new Error(`wrong rows: ${wrong.map((row) => ROWS.indexOf(row))}`);
});

test('promises', async () => {
  await expect(Promise.resolve(1)).resolves.toBe(1);
  await expect(async () => spill()).rejects.toThrow(/full/);
  await expect(Promise.reject(new Error('a'))).rejects.not.toThrow('b');
});

test('poll and toPass try again', async () => {
  let calls = 0;
  await expect.poll(() => ++calls, { intervals: [1] }).toBe(3);
  await expect(async () => expect(++calls).toBe(6)).toPass({ intervals: [1] });
  expect(calls).toBe(6);
});

test('fails: a promise that resolves', () => expect(Promise.resolve(1)).rejects.not.toBe(2));
test('fails: a poll that never holds', () => expect.poll(() => 1, { timeout: 50 }).toBe(2));
test('fails: a block that never passes', () => expect(spill).toPass({ timeout: 50 }));
test('fails: a block that never ends', () => expect(() => new Promise(() => {})).toPass({ timeout: 50 }));
test('fails: the wrong kind of value, even with not', () => expect(undefined).not.toContain('a'));
