export default async ({ page, input }) => {
  await page.goto(input.base);
  const links = await page.locator('td a').all();
  const targets = [];
  for (const link of links.slice(-100)) targets.push(await link.getAttribute('href'));
  return { links: links.length, last: targets.at(-1) };
};
