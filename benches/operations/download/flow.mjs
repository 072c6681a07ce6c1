export default async ({ page, input }) => {
  await page.goto(input.base);
  const [download] = await Promise.all([page.waitForEvent('download'), page.locator('#export').click()]);
  await download.saveAs('saved.csv');
  return { name: download.suggestedFilename(), failure: await download.failure() };
};
