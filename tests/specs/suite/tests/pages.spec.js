import { expect, test } from '@playwright/test';

test.beforeEach(({ page }) => page.goto('/'));

/** Each row is a selector, a matcher with its arguments, and whether it holds. With null, neither it nor `not` does. */
const ROWS = [
  ['h1', ['toHaveText', 'Tea shop'], true],
  ['h1', ['toHaveText', 'Tea'], false],
  ['h1', ['toHaveText', /^Tea shop$/], false],
  ['h1', ['toContainText', 'a sh'], true],
  ['h1', ['toContainText', 'TEA'], false],
  ['#mixed-text', ['toHaveText', 'Shown'], true],
  ['#widget', ['toHaveText', 'In the shadow'], true],
  ['li', ['toHaveText', ['Green', /ack/, 'Mint leaf']], true],
  ['li', ['toHaveText', ['Green', 'Black']], false],
  ['li', ['toContainText', ['Gr', 'leaf']], true],
  ['li', ['toContainText', ['leaf', 'Gr']], false],
  ['li', ['toHaveText', 'Green'], null],
  ['li', ['toBeVisible'], null],
  ['li', ['toHaveCount', 3], true],
  ['li', ['toHaveClass', ['a', /c/, '']], true],
  ['h1', ['toHaveClass', 'big'], false],
  ['h1', ['toContainClass', 'bold big'], true],
  ['h1', ['toHaveId', 'top'], true],
  ['h1', ['toHaveCSS', 'color', 'rgb(255, 0, 0)'], true],
  ['h1', ['toHaveRole', 'heading'], true],
  ['h1', ['toHaveAttribute', 'id', /^t/], true],
  ['h1', ['toHaveAttribute', 'lang', ''], false],
  ['#secret', ['toHaveAttribute', 'hidden'], true],
  ['#secret', ['toBeVisible'], false],
  ['#secret', ['toBeAttached'], true],
  ['#name', ['toHaveValue', 'Ada'], true],
  ['#name', ['toHaveAccessibleName', 'Name'], true],
  ['#name', ['toHaveAccessibleDescription', /card/], true],
  ['#name', ['toBeEditable'], true],
  ['#name', ['toBeEmpty'], false],
  ['#name', ['toBeFocused'], false],
  ['#blank', ['toBeEmpty'], true],
  ['#fixed', ['toBeEditable'], false],
  ['#off', ['toBeEnabled'], false],
  ['#off', ['toBeDisabled'], true],
  ['text=Gift', ['toBeChecked'], true],
  ['select', ['toHaveValues', ['s', /Large/]], true],
  ['#far', ['toBeInViewport'], false],
  ['#none', ['toBeHidden'], true],
  ['#none', ['toBeAttached'], false],
  ['#none', ['toBeInViewport'], false],
  ['#none', ['toHaveText', 'a'], null],
  ['#none', ['toBeEnabled'], null],
  ['#none', ['toHaveText', []], true],
  ['ul', ['toMatchAriaSnapshot', '- list "Teas":\n  - listitem: Green\n  - listitem: /Mint/'], true],
  ['ul', ['toMatchAriaSnapshot', '- listitem: Black\n- listitem: Green'], false],
  [
    'body',
    ['toMatchAriaSnapshot', '- heading [level=1]\n- checkbox "Gift" [checked]\n- link:\n  - /url: /about.html'],
    true,
  ],
  ['body', ['toMatchAriaSnapshot', '- heading "Tea"'], false],
];

test('each matcher holds or its negation does', async ({ page }) => {
  test.setTimeout(150_000);
  const wrong = [];
  for (const [selector, [name, ...expected], holds] of ROWS) {
    for (const isNot of [false, true]) {
      const shouldPass = holds === !isNot;
      const matchers = expect.configure({ timeout: shouldPass ? 20_000 : 20 })(page.locator(selector));
      const [{ status }] = await Promise.allSettled([(isNot ? matchers.not : matchers)[name](...expected)]);
      if ((status === 'fulfilled') !== shouldPass) wrong.push(`${selector} ${isNot ? 'not.' : ''}${name} ${expected}`);
    }
  }
  await expect(page.locator('h1')).toContainText('TEA', { ignoreCase: true, useInnerText: true });
  await expect(page.locator('#secret')).toBeVisible({ visible: false });
  await expect(page.getByLabel('Gift')).not.toBeChecked({ checked: false });
  await expect(page.locator('#mixed')).toBeChecked({ indeterminate: true });
  expect(wrong).toEqual([]);
});

for (const round of ['first', 'second']) {
  test(`the ${round} order is the only one of its context`, async ({ page }) => {
    await page.getByRole('button').click();
    await expect(page.getByRole('status')).toHaveText('1', { timeout: 20_000 });
    await expect(page.getByRole('button')).toBeHidden();
  });
}

test('pages and responses', async ({ page, request, baseURL }) => {
  await expect(page).toHaveTitle('Tea shop');
  await page.getByRole('link').click();
  await expect(page).toHaveURL('/about.html');
  await expect(page).toHaveURL(`${baseURL}/about.html`);
  await expect(page).toHaveURL((url) => url.pathname === '/about.html');
  await expect(page).not.toHaveURL(/index/);
  await expect(await request.get('/')).toBeOK();
  await expect(await request.get('/none')).not.toBeOK();
});

test.describe('with options', () => {
  test.use({ viewport: { width: 500, height: 400 }, locale: 'de-DE', testIdAttribute: 'data-qa' });

  test('every context has them', async ({ page, browser }) => {
    for (const each of [page, await browser.newPage()]) {
      await each.goto('/about.html');
      await expect(each.getByTestId('facts')).toHaveText('500 de-DE');
    }
  });
});
