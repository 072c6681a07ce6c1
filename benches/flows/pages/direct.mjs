import { summary } from './summary.mjs';

export default async ({ tab, input }) => {
  await tab.goto(input.base);
  const cells = [];
  for (let number = 1; number <= 25; number++) {
    if (number > 1) await tab.follow('[rel=next]');
    cells.push(...(await tab.texts('td')));
  }
  return summary(cells);
};
