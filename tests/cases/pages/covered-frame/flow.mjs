export default async ({ page, input }) => {
  const outcome = (p) =>
    p.then(
      () => 'done',
      (e) => (e.name === 'TimeoutError' ? 'timeout' : 'threw'),
    );
  await page.goto(input.base);
  const frame = page.frameLocator('iframe');
  const click = await outcome(frame.getByRole('button').click({ timeout: 600 }));
  return { click, outer: await page.locator('#log').textContent(), inner: await frame.locator('#log').textContent() };
};
