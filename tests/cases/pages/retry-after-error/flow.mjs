export default async ({ page, input }) => {
  const outcome = (p) =>
    p.then(
      () => 'done',
      (e) => (e.name === 'TimeoutError' ? 'timeout' : 'threw'),
    );
  const first = await outcome(page.goto(`${input.base}primary`, { timeout: 700 }));
  const second = await outcome(page.goto(input.base));
  return { first, second, heading: await page.locator('h1').innerText() };
};
