import { customers, TEXT_FIELDS } from './customers.mjs';

export default async ({ tab, input }) => {
  await tab.goto(input.base);
  const saved = [];
  for (const customer of customers) {
    for (const name of Object.keys(TEXT_FIELDS)) await tab.fill(`#${name}`, customer[name]);
    await tab.select('#country', customer.country);
    await tab.click('#terms');
    await tab.follow('button');
    saved.push(...(await tab.texts('[role=status]')));
  }
  return saved;
};
