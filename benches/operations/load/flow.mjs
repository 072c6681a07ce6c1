export default async ({ page, input }) => {
  await page.goto(input.base);
  return page.title();
};
