export default async ({ page, input }) => {
  const outcome = (p) =>
    p.then(
      () => 'done',
      (e) => (e.name === 'TimeoutError' ? 'timeout' : 'threw'),
    );
  await page.goto(input.base);
  const fill = await outcome(page.getByLabel('Note').fill('private remark', { timeout: 600 }));
  const filled = (await page.getByLabel('Note').inputValue()) === 'private remark';
  return { search: await page.getByLabel('Search people').inputValue(), truthful: filled === (fill === 'done') };
};
