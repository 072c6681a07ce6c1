// Takes the steps of flow.mjs for each row, by bare protocol messages.
import { call, close, openTab } from '../peers/bare.mjs';
import { eachRow } from './each.mjs';

await eachRow(async ({ site, id, name, size }) => {
  const context = await call('Target.createBrowserContext');
  const tab = await openTab(context.browserContextId);
  await tab.goto(site);
  await tab.fill('[name=id]', id);
  await tab.fill('[name=name]', name);
  await tab.select('select', size);
  await tab.follow('button');
  const [receipt] = await tab.texts('p');
  await call('Target.disposeBrowserContext', context);
  return receipt;
}).finally(close);
