export default async ({ page, input }) => {
  const outcome = (p) =>
    p.then(
      () => 'done',
      (e) => (e.name === 'TimeoutError' ? 'timeout' : 'threw'),
    );
  const visit = async (path) => {
    const response = await page.goto(input.base + path);
    return [response.status(), response.ok(), await page.locator('h1').innerText()];
  };
  const missing = await visit('missing');
  const broken = await visit('broken');
  const empty = await outcome(page.goto(`${input.base}empty`, { timeout: 700 }));
  const still = await page.locator('h1').innerText();
  const reset = await outcome(page.goto(`${input.base}reset`, { timeout: 700 }));
  await page.waitForTimeout(300); // lets the browser's error page arrive
  return { missing, broken, empty, still, reset, recovered: await visit('') };
};
