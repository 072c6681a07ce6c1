export default async ({ page, input }) => {
  await page.goto(input.base);
  const answers = {};
  for (const kind of ['plain', 'module', 'blob', 'nested', 'shared'])
    answers[kind] = await page.locator(`#${kind}`).innerText();
  return answers;
};
