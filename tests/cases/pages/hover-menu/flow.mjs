export default async ({ page, input }) => {
  const outcome = (p) =>
    p.then(
      () => 'done',
      (e) => (e.name === 'TimeoutError' ? 'timeout' : 'threw'),
    );
  await page.goto(input.base);
  const item = page.getByText('As CSV');
  const closed = await item.isVisible();
  const unhovered = await outcome(item.click({ timeout: 300 }));
  await page.getByText('File').hover();
  await page.getByText('Export').hover();
  await item.click();
  await page.getByRole('heading').hover();
  return { closed, unhovered, log: await page.locator('#log').textContent(), closedAgain: await item.isHidden() };
};
