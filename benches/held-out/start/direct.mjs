export default async ({ tab, input }) => {
  await tab.goto(input.base);
  return tab.texts('li');
};
