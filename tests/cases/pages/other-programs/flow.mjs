export default async ({ page, input }) => {
  await page.goto(input.base);
  for (const name of ['Write', 'Call']) await page.getByRole('link', { name }).click();
  await page.waitForTimeout(1000);
  await page.getByRole('button').click();
  return page.getByRole('button').textContent();
};
