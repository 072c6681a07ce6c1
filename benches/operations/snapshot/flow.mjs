export default async ({ page, input }) => {
  await page.goto(input.base);
  const snapshot = await page.locator('body').ariaSnapshot();
  return snapshot.match(/button "Void \d+"/g).length;
};
