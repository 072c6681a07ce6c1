export default async ({ page, input }) => {
  await page.goto(input.base);
  const widget = page.frameLocator('chat-box iframe');
  await widget.getByLabel('Message').fill('ahoy');
  await page.keyboard.type('!');
  await widget.getByRole('button', { name: 'Send' }).click();
  return page.getByText('Sent:').innerText();
};
