export default async ({ page, input }) => {
  await page.goto(input.base);
  await page.getByRole('textbox', { name: 'Title' }).fill('Tides, explained');
  await page.getByRole('combobox', { name: 'Section' }).click();
  await page.getByRole('option', { name: 'Science' }).click();
  await page.getByRole('radio', { name: 'Members' }).check();
  await page.getByRole('slider', { name: 'Priority' }).fill('3');
  await page.getByRole('slider', { name: 'Priority' }).press('ArrowRight');

  // The editor is a contenteditable body in a srcdoc frame; its toolbar is in the page.
  const editor = page.frameLocator('.tox-edit-area iframe');
  await editor.locator('body').click();
  await page.keyboard.type('The moon pulls the sea');
  await page.keyboard.press('Control+Shift+ArrowLeft');
  await page.getByRole('button', { name: 'Bold' }).click();
  await editor.getByText('The moon').dblclick({ position: { x: 8, y: 8 } });
  await page.getByRole('button', { name: 'Insert/edit link' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('URL').fill('#moon');
  await dialog.getByRole('button', { name: 'Save' }).click();

  await page.keyboard.press('Control+End');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Insert/edit image' }).click();
  await dialog.getByRole('button', { name: 'Browse files' }).click();
  await dialog.getByLabel('Alternative description').fill('Swatch');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await editor.locator('img[alt="Swatch"][src^="blob:"]').waitFor();

  // The preview is a sandboxed frame in a dialog.
  await page.getByRole('button', { name: 'Preview' }).click();
  const preview = dialog.locator('iframe').contentFrame();
  const previewed = await preview.getByRole('paragraph').first().innerText();
  await dialog.getByRole('button', { name: 'Close' }).last().click();

  await page.getByRole('button', { name: 'More options' }).click();
  // check() would time out: the drawn control covers the real input.
  await page.getByText('Allow comments').click();
  await page.getByRole('checkbox', { name: 'Facts are checked' }).press('Space');
  const switchedOn = await page.getByRole('switch', { name: 'Allow comments' }).isChecked();
  await page.getByRole('button', { name: 'Publish' }).click();
  // A locator chained from the dialog's role does not reach what is slotted into it.
  await page.getByRole('dialog', { name: 'Publish this article?' }).waitFor();
  await page.getByRole('button', { name: 'Confirm' }).click();
  await page.getByRole('alert').waitFor();
  const published = JSON.parse(await page.locator('sl-alert code').innerText());
  return {
    previewed,
    switchedOn,
    ...published,
    body: published.body.replace(/<img src="data:image\/png[^>]+>/, '[image]'),
  };
};
