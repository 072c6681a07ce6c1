export default async ({ page, input }) => {
  const outcome = (p) =>
    p.then(
      () => 'done',
      (e) => (e.name === 'TimeoutError' ? 'timeout' : 'threw'),
    );
  await page.goto(input.base);
  const locked = await outcome(page.getByLabel('Locked').check());
  await page.getByLabel('Redrawn').check();
  await page.getByRole('switch').check();
  return {
    locked,
    redrawn: await page.getByLabel('Redrawn').isChecked(),
    dark: await page.getByRole('switch').isChecked(),
    log: await page.locator('#log').textContent(),
  };
};
