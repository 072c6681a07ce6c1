export default async ({ page, input }) => {
  await page.goto(`${input.base}/admin/`);
  await page.getByLabel('Username').fill('admin');
  await page.getByLabel('Password').fill('admin');
  await page.getByRole('button', { name: 'Log in' }).click();
  await page.getByRole('link', { name: 'Books', exact: true }).click();
  await page.getByRole('link', { name: 'Add book' }).click();
  await page.waitForURL('**/book/add/');

  await page.getByLabel('Title:').fill('The Glass Harbour');
  await page.keyboard.press('Tab'); // The slug is made on keyup or change, and fill() sends neither.
  const slug = await page.getByLabel('Slug:').inputValue();

  // The popup writes the new author into its opener and closes itself.
  const [popup] = await Promise.all([
    page.waitForEvent('popup'),
    page.getByRole('link', { name: 'Add another author' }).click(),
  ]);
  await popup.getByLabel('Name:').fill('Zoë Ångström');
  await Promise.all([popup.waitForEvent('close'), popup.getByRole('button', { name: 'Save' }).click()]);

  // Select2 autocomplete, then the two-list chooser and an inline row.
  await page.locator('.field-publisher').getByRole('combobox').click();
  await page.locator('.select2-dropdown').getByRole('searchbox').pressSequentially('lant');
  await page.getByRole('option', { name: 'Lantern House' }).click();
  await page.getByLabel('Status:').selectOption({ label: 'Published' });
  await page.getByLabel('In stock').check();
  await page.getByRole('listbox', { name: 'Available tags' }).selectOption([{ label: 'fiction' }, { label: 'travel' }]);
  await page.getByRole('button', { name: 'Choose selected tags' }).click();
  await page.getByRole('button', { name: 'Add another Chapter' }).click();
  await page.locator('#chapter_set-0').getByRole('textbox').fill('Landfall');

  // The date was left out, so the server sends the form back.
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  const error = await page.locator('.field-released .errorlist').innerText();
  await page.getByLabel('Released:').fill('2024-03-09');
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  const added = await page.locator('.messagelist .success').innerText();

  await page.locator('#changelist-filter').getByRole('link', { name: 'Withdrawn' }).click();
  await page.waitForURL(/status__exact=withdrawn/);
  await page.getByRole('checkbox', { name: 'Select all objects on this page' }).check();
  await page.getByLabel('Action:').selectOption('delete_selected');
  await page.getByRole('button', { name: 'Go', exact: true }).click();
  await page.getByRole('button', { name: 'Yes, I’m sure' }).click();
  const deleted = await page.locator('.messagelist .success').innerText();

  await page.getByRole('link', { name: 'Clear all filters' }).click();
  await page.getByRole('textbox', { name: 'Search' }).fill('Ångström');
  await page.keyboard.press('Enter');
  await page.waitForURL((url) => url.searchParams.has('q'));
  const row = page.getByRole('row').filter({ hasText: 'The Glass Harbour' });
  const cells = (await row.getByRole('cell').allInnerTexts()).filter(Boolean);
  const inStock = await row.getByRole('img').getAttribute('alt');
  await row.getByRole('link').click();
  await page.waitForURL(/\/change\//);
  const tags = await page.getByRole('listbox', { name: 'Chosen tags' }).getByRole('option').allTextContents();
  const chapter = await page.locator('#chapter_set-0').getByRole('textbox').inputValue();
  return { slug, error, added, deleted, cells, inStock, tags, chapter };
};
