export default async ({ page, input }) => {
  const outcome = (p) =>
    p.then(
      () => 'done',
      (e) => (e.name === 'TimeoutError' ? 'timeout' : 'threw'),
    );
  await page.goto(input.base);
  const [popup] = await Promise.all([
    page.waitForEvent('popup'),
    page.getByRole('button', { name: 'Sign in' }).click(),
  ]);
  const closing = popup.waitForEvent('close');
  const allow = await outcome(popup.getByRole('button', { name: 'Allow' }).click());
  await closing;
  const again = await outcome(popup.getByRole('button', { name: 'Allow' }).click());
  return { allow, again, closed: popup.isClosed(), status: await page.getByText('Signed in').innerText() };
};
