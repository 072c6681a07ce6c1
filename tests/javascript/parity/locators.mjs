import { errors, selectors } from 'playwright-core';
import { ids, mapValues, outcome } from '../checks.mjs';

export async function getBy({ page, open }) {
  await open('list');
  const locators = {
    text: page.getByText('apple'),
    textExact: page.getByText('one', { exact: true }),
    label: page.getByLabel('name'),
    labelExact: page.getByLabel('Name', { exact: true }),
    placeholder: page.getByPlaceholder(/^your/i),
    alt: page.getByAltText('logo'),
    testId: page.getByTestId('row'),
    testIdPattern: page.getByTestId(/last$/),
    checked: page.getByRole('checkbox', { checked: true }),
    pressed: page.getByRole('button', { pressed: true, expanded: false }),
    selected: page.getByRole('tab', { selected: true }),
    hidden: page.getByRole('button', { name: 'ghost' }),
    includeHidden: page.getByRole('button', { name: 'ghost', includeHidden: true }),
  };
  return {
    ...(await mapValues(locators, ids)),
    title: await page.getByTitle('second').innerText(),
    level: await page.getByRole('heading', { level: 2 }).innerText(),
    disabled: await page.getByRole('button', { disabled: true }).count(),
  };
}

export async function textStaysText({ page, open }) {
  await open('list');
  const locators = {
    chain: page.getByText('"a >> b"'),
    backslash: page.getByText("it's a\\b"),
    pattern: page.getByText(/"a >> b" and it's a\\b `c`/).first(),
    loneQuote: page.getByText(/said "/).first(),
    slash: page.getByText(/[/"]a >+ b/).first(),
    name: page.getByRole('button', { name: 'Say "hi" >> [now]', exact: true }),
    namePattern: page.getByRole('button', { name: /"hi" >> \[now]/ }),
    nested: page
      .locator('body')
      .filter({ has: page.getByText('"a >> b"') })
      .locator('#odd'),
    injection: page.getByText('x" >> #apple >> text="Buy'),
  };
  return mapValues(locators, ids);
}

export async function testIdAttribute({ page, open }) {
  await open('list');
  selectors.setTestIdAttribute('data-qa');
  const locator = page.getByTestId('a "b"');
  selectors.setTestIdAttribute('data-testid');
  return ids(locator);
}

export async function composition({ page, open }) {
  await open('list');
  const items = page.locator('li');
  const locators = {
    hasText: items.filter({ hasText: 'PEAR' }),
    hasNotText: items.filter({ hasNotText: /Pear/ }),
    has: items.filter({ has: page.locator('b') }),
    hasNot: items.filter({ hasNot: page.getByRole('button') }),
    options: page.locator('li', { hasText: 'buy', hasNot: page.locator('b') }),
    visible: items.filter({ visible: true }),
    invisible: items.filter({ visible: false }),
    empty: items.filter({ hasText: '' }),
    and: items.and(page.getByTestId('row-last')),
    or: page.locator('#pear').or(page.locator('#apple')),
    inner: page.locator('ul').locator(page.getByTestId('row')),
    first: items.first(),
    last: items.last(),
    nth: items.nth(1),
    parent: page.locator('b').locator('..'),
    xpath: page.locator('//li[2]'),
    pseudo: page.locator('li:has-text("buy"):visible'),
    described: items.first().describe('the first'),
  };
  return { ...(await mapValues(locators, ids)), description: locators.described.description() };
}

export async function reads({ page, open }) {
  await open('list');
  const [pear, name, plum] = ['#pear', '#name', '#plum'].map((id) => page.locator(id));
  return {
    texts: [await pear.innerText(), await pear.textContent(), await pear.innerHTML(), await name.inputValue()],
    attributes: [await pear.getAttribute('data-testid'), await pear.getAttribute('absent')],
    all: [await page.locator('li').allInnerTexts(), await page.locator('li').allTextContents()],
    counts: [await page.locator('li').count(), await page.locator('nav').count()],
    visible: [await pear.isVisible(), await plum.isVisible(), await plum.isHidden(), await page.isHidden('nav')],
    enabled: [await pear.getByRole('button').isEnabled(), await pear.getByRole('button').isDisabled()],
    editable: [await name.isEditable(), await page.locator('#fixed').isEditable()],
    checked: await page.getByLabel('Agree').isChecked(),
    boxes: [await page.locator('#box').boundingBox(), await plum.boundingBox()],
    aria: await page.locator('ul').ariaSnapshot(),
    page: pear.page() === page,
    notAField: await outcome(() => pear.inputValue()),
  };
}

export async function shortReads({ page, open }) {
  await open('list');
  return {
    texts: [await page.innerText('li'), await page.textContent('li'), await page.innerHTML('b')],
    values: [await page.inputValue('#name'), await page.getAttribute('li', 'id')],
    states: [await page.isVisible('li'), await page.isEnabled('button'), await page.isDisabled('button')],
    fields: [await page.isChecked('#agree'), await page.isEditable('#fixed')],
    strict: await outcome(() => page.innerText('li', { strict: true })),
  };
}

export async function waiting({ page, open }) {
  await open('form');
  const early = await page
    .locator('#late')
    .waitFor({ timeout: 50 })
    .catch((error) => error);
  await page.locator('#late').waitFor({ state: 'attached' });
  await page.click('#later');
  const late = await page.waitForSelector('#late');
  await page.locator('#later').waitFor({ state: 'detached' });
  const gone = await page.waitForSelector('#later', { state: 'hidden' });
  await page.waitForTimeout(1);
  page.setDefaultTimeout(50);
  const byDefault = await outcome(() => page.click('nav'));
  page.setDefaultTimeout(0);
  return { early: early instanceof errors.TimeoutError, late: await late.innerText(), gone, byDefault };
}

export async function handles({ page, open }) {
  await open('list');
  const list = await page.$('ul');
  const items = await list.$$('li');
  const apple = await page.locator('#apple').elementHandle();
  const results = {
    none: await page.$('nav'),
    strict: await outcome(() => page.$('li', { strict: true })),
    items: await Promise.all(items.map((item) => item.getAttribute('id'))),
    count: [(await page.$$('li')).length, (await page.locator('li').elementHandles()).length],
    inner: [await (await list.$('b')).innerText(), await (await list.waitForSelector('li')).getAttribute('id')],
    evaluated: [await list.$eval('b', (b) => b.tagName), await list.$$eval('li', (all) => all.length)],
    argument: await page.evaluate(({ item }) => item.id, { item: apple }),
    notAFrame: await list.contentFrame(),
  };
  await apple.waitForElementState('visible');
  await apple.evaluate((item) => item.remove());
  await apple.waitForElementState('hidden');
  const removed = [await apple.isVisible(), await apple.isHidden(), await outcome(() => apple.click())];
  await apple.dispose();
  return { ...results, removed };
}

export async function frames({ page, open, base }) {
  await open('frames');
  const [near, away, deep] = [page.frame('near'), page.frame({ url: /localhost/ }), page.frame({ url: '**/*?deep' })];
  await near.fill('input', 'typed');
  const tree = page.frames().map((frame) => frame.url());
  const results = {
    tree: tree.sort(),
    names: [away.name(), deep.name(), page.frame('none')],
    family: [deep.parentFrame().parentFrame() === page.mainFrame(), page.mainFrame().childFrames().length],
    titles: [await away.title(), await page.mainFrame().title()],
    typed: await page.frameLocator('#near').getByLabel('Inner').inputValue(),
    nested: await page.frameLocator('#nest').frameLocator('iframe').locator('h1').innerText(),
    picked: await page.frameLocator('iframe').nth(1).locator('h1').innerText(),
    owner: await page.locator('#away').contentFrame().owner().getAttribute('name'),
    has: await ids(away.locator('li').filter({ has: away.locator('b') })),
    hasInLocator: await ids(page.frameLocator('#away').locator('li', { has: page.locator('b') })),
    evaluated: await away.evaluate(() => location.hostname),
    handle: await (await away.$('h2')).innerText(),
    contentFrame: (await (await page.$('#away')).contentFrame()) === away,
  };
  const moved = [(await near.goto(`${base}/article.html`)).status(), near.url(), near.isDetached()];
  await page.$eval('#near', (frame) => frame.remove());
  await page.waitForTimeout(50);
  return { ...results, moved, detached: near.isDetached() };
}
