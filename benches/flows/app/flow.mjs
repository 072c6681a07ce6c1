export default async ({ page, input }) => {
  await page.goto(input.base);
  const entry = page.getByPlaceholder('What needs doing?');
  for (let n = 1; n <= 80; n++) {
    await entry.fill(`Task ${n}.`);
    await entry.press('Enter');
  }
  const task = (n) => page.getByRole('listitem').filter({ hasText: `Task ${n}.` });
  for (let n = 2; n <= 80; n += 2) await task(n).getByRole('checkbox').click();
  for (let n = 1; n < 60; n += 2) await task(n).getByRole('button', { name: 'Delete' }).click();
  return {
    status: await page.getByRole('status').innerText(),
    left: await page.locator('li:not(.done) span').allInnerTexts(),
  };
};
