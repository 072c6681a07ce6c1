export default async ({ page, input }) => {
  await page.goto(input.base);
  const asked = [];
  page.on('dialog', (dialog) => (asked.push(dialog.type()) === 1 ? dialog.dismiss() : dialog.accept()));
  await page.getByLabel('Draft').pressSequentially('Dear all');
  await page.getByRole('link').click();
  const kept = await page.getByLabel('Draft').inputValue();
  await page.getByRole('link').click();
  return { asked, kept, heading: await page.getByRole('heading').innerText() };
};
