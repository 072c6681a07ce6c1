export default async ({ page, input }) => {
  await page.goto(input.base);
  const cells = await page.locator('td').allInnerTexts();
  const html = await page.content();
  return { cells: cells.length, last: cells.at(-1), rows: html.split('<tr>').length - 1 };
};
