export default async ({ tab, input }) => {
  await tab.goto(input.base);
  return (await tab.texts('h1'))[0];
};
