export default async ({ page, input }) => {
  await page.goto(input.base);
  for (let step = 1; step <= 6; step++) await page.getByRole('button', { name: 'Continue' }).click();
  await page.getByText('Step 7').waitFor({ timeout: 10_000 });
  return page.getByRole('heading').innerText();
};
