export default async ({ page, input }) => {
  await page.goto(input.base);
  const memos = new Set();
  for (let n = 250; n < 5000; n += 500) memos.add(await page.getByText(`Memo ${n}.`).innerText());
  return memos.size;
};
