export default async ({ page, input }) => {
  const outcome = (p) =>
    p.then(
      () => 'done',
      (e) => (e.name === 'TimeoutError' ? 'timeout' : 'threw'),
    );
  await page.goto(input.base);
  const direct = await outcome(page.locator('#news').check({ timeout: 300 }));
  await page.getByText('Newsletter').check();
  await page.getByText('Newsletter').check();
  await page.getByText('Phone calls').uncheck();
  return {
    direct,
    states: [await page.locator('#news').isChecked(), await page.getByLabel('Phone calls').isChecked()],
    log: await page.locator('#log').textContent(),
  };
};
