import { setTimeout as sleep } from 'node:timers/promises';

export default async (_req, _res, url) => {
  if (url.search) await sleep(200);
  return false;
};
