import { readFileSync } from 'node:fs';

export default (_req, res, url) => {
  const file = url.pathname.split('/').pop();
  if (file === '')
    res
      .writeHead(200, { 'content-type': 'text/html; charset=gbk' })
      .end(readFileSync(new URL('index.html', import.meta.url)));
  else return false;
  return true;
};
