export default async ({ page, input }) => {
  await page.goto(input.base);
  const sandboxed = page.frameLocator('[sandbox]');
  await sandboxed.getByLabel('Note').fill('no scripts');
  await sandboxed.getByLabel('Agree').check();
  const note = await sandboxed.getByLabel('Note').inputValue();
  const ticked = await sandboxed.getByLabel('Agree').isChecked();
  await page.frameLocator('[srcdoc]').getByRole('link').click();
  return { note, ticked, heading: await page.getByRole('heading').innerText() };
};
