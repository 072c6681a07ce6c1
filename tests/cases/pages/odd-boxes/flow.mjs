export default async ({ page, input }) => {
  await page.goto(input.base);
  for (const text of ['Contents', 'Tall', 'Chart', 'Far', 'Menu', 'Item']) await page.getByText(text).click();
  return page.locator('#log').textContent();
};
