import { setTimeout as sleep } from 'node:timers/promises';

export default async (_req, res, url) => {
  if (!url.pathname.endsWith('.css')) return false;
  await sleep(500);
  res.writeHead(200, { 'content-type': 'text/css' }).end('body { margin: 120px }');
  return true;
};
