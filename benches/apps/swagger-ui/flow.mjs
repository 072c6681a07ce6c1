export default async ({ page, input }) => {
  const tryOut = async (summary) => {
    const operation = page.locator('.opblock').filter({ hasText: summary });
    await operation.getByRole('button', { name: summary }).click();
    await operation.getByRole('button', { name: 'Try it out' }).click();
    return operation;
  };
  const execute = async (operation) => {
    const [response] = await Promise.all([
      page.waitForResponse('**/api/**'),
      operation.getByRole('button', { name: 'Execute' }).click(),
    ]);
    await operation
      .locator('.live-responses-table')
      .getByRole('cell', { name: String(response.status()) })
      .first()
      .waitFor();
    return response;
  };
  const shownBody = async (operation) =>
    JSON.parse(await operation.locator('.live-responses-table .highlight-code pre').innerText());

  await page.goto(input.base);
  const add = await tryOut('Add an item');
  await add.getByRole('textbox').fill(JSON.stringify({ name: 'Torque wrench', kind: 'tool', stock: 2 }));
  const refused = (await execute(add)).status();

  await page.getByRole('button', { name: 'Authorize', exact: true }).click();
  const modal = page.locator('.modal-ux');
  await modal.getByRole('textbox').fill('throwaway-key');
  await modal.getByRole('button', { name: 'Apply credentials' }).click();
  await modal.getByRole('button', { name: 'Close' }).last().click();
  await modal.waitFor({ state: 'hidden' });

  const accepted = await execute(add);
  const keySent = await accepted.request().headerValue('x-api-key');
  const added = await shownBody(add);

  const remove = await tryOut('Delete an item');
  await remove.getByRole('button', { name: 'Execute' }).click();
  const invalid = await remove.locator('.validation-errors li').innerText();
  await remove.getByPlaceholder('id').fill('1');
  await remove.getByPlaceholder('id').blur();
  const deleted = await (await execute(remove)).json();

  const list = await tryOut('List items');
  await list.getByRole('row', { name: 'kind' }).getByRole('combobox').selectOption('tool');
  await execute(list);
  const tools = (await shownBody(list)).map((item) => item.name);

  // The page offers an attachment as a link to a blob: URL.
  const report = await tryOut('Export as CSV');
  await execute(report);
  const downloading = page.waitForEvent('download');
  await report.getByRole('link', { name: 'Download file' }).click();
  const download = await downloading;
  return {
    refused,
    keySent,
    added,
    invalid,
    deleted,
    tools,
    file: download.suggestedFilename(),
    scheme: new URL(download.url()).protocol,
  };
};
