export default async ({ page, input }) => {
  await page.goto(input.base);
  const seen = [await page.locator('mark').allInnerTexts()];
  for (const name of ['Attach', 'Add', 'Remove']) {
    await page.getByRole('button', { name }).click();
    seen.push(await page.locator('mark').allInnerTexts());
  }
  return seen;
};
