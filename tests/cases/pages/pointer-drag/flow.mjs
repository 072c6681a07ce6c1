export default async ({ page, input }) => {
  await page.goto(input.base);
  await page.getByText('One').dragTo(page.getByText('Three'));
  const track = await page.getByRole('slider').boundingBox();
  await page.mouse.move(track.x + 10, track.y + 10);
  await page.mouse.down();
  await page.mouse.move(track.x + 150, track.y + 80, { steps: 4 });
  await page.mouse.up();
  return {
    order: await page.getByRole('listitem').allInnerTexts(),
    volume: await page.getByRole('slider').getAttribute('aria-valuenow'),
  };
};
