import { claims, TEXT_FIELDS } from './claims.mjs';

export default async ({ tab, input }) => {
  await tab.goto(input.base);
  const sent = [];
  for (const claim of claims) {
    for (const key of Object.keys(TEXT_FIELDS)) await tab.fill(`[name=${key}]`, claim[key]);
    await tab.select('select', claim.category);
    await tab.click(`[value=${claim.currency}]`);
    await tab.click('[type=checkbox]');
    await tab.follow('button');
    sent.push(...(await tab.texts('output')));
  }
  return sent;
};
