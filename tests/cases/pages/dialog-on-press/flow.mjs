export default async ({ page, input }) => {
  await page.goto(input.base);
  const alerts = [];
  page.on('dialog', (dialog) => {
    alerts.push(dialog.message());
    return dialog.accept();
  });
  await page.getByRole('button', { name: 'Warn' }).click();
  await page.getByLabel('Note').pressSequentially('a!b');
  await page.getByLabel('Note').hover();
  return {
    alerts,
    value: await page.getByLabel('Note').inputValue(),
    buttons: await page.locator('output').innerText(),
  };
};
