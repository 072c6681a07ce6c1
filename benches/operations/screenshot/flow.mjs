export default async ({ page, input }) => {
  await page.goto(input.base);
  const signatures = [];
  for (let n = 0; n < 5; n++) signatures.push(String.fromCharCode(...(await page.screenshot()).subarray(1, 4)));
  return signatures;
};
