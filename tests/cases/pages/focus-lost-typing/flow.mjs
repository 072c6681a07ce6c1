export default async ({ page, input }) => {
  const outcome = (p) =>
    p.then(
      () => 'done',
      (e) => (e.name === 'TimeoutError' ? 'timeout' : 'threw'),
    );
  await page.goto(input.base);
  const password = page.getByLabel('Password');
  const typing = await outcome(password.pressSequentially('correct horse', { delay: 40, timeout: 5000 }));
  const typed = (await password.inputValue()) === 'correct horse';
  return { chat: await page.getByLabel('Chat').inputValue(), truthful: typed === (typing === 'done') };
};
