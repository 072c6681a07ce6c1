export default async ({ page, input }) => {
  const outcome = (p) =>
    p.then(
      () => 'done',
      (e) => (e.name === 'TimeoutError' ? 'timeout' : 'threw'),
    );
  await page.goto(input.base);
  const day = page.getByLabel('Day');
  const fill = await outcome(day.fill('7 Feb 2031', { timeout: 600 }));
  await day.fill('2031-02-07');
  return { failed: fill !== 'done', day: await day.inputValue() };
};
