export default async ({ page, input }) => {
  const outcome = (p) =>
    p.then(
      () => 'done',
      (e) => (e.name === 'TimeoutError' ? 'timeout' : 'threw'),
    );
  const here = (url) => url.replace(input.base, 'base/').replace(input.other, 'other/');
  await page.goto(input.base);
  const [clicked] = await Promise.all([page.waitForEvent('download'), page.getByRole('link').click()]);
  const [direct, goto] = await Promise.all([
    page.waitForEvent('download'),
    outcome(page.goto(`${input.base}april`, { timeout: 700 })),
  ]);
  return {
    clicked: clicked.suggestedFilename(),
    goto,
    direct: direct.suggestedFilename(),
    url: here(page.url()),
    heading: await page.locator('h1').innerText(),
  };
};
