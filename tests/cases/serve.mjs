// node serve.mjs DIR: serves each DIR/NAME/FILE at /NAME/FILE on 127.0.0.1, and prints the port.
// A case's server.mjs, if it has one, sees each of its requests first, and returns whether it answered.
// In HTML, {{OTHER}} becomes the case's address on a second site: the same server, under the name `localhost`.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';

const TYPES = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
};
const root = resolve(process.argv[2]);

async function answer(request, response) {
  const url = new URL(request.url, `http://${request.headers.host}`);
  const [, name, ...path] = url.pathname.split('/');

  const custom = join(root, name, 'server.mjs');
  if (existsSync(custom)) {
    const { default: handle } = await import(pathToFileURL(custom));
    if (await handle(request, response, url)) return;
  }

  const file = join(root, name, path.join('/') || 'index.html');
  const type = TYPES[extname(file)];
  if (!type || !existsSync(file)) return response.writeHead(404, { 'content-type': 'text/plain' }).end('not found');
  const text = await readFile(file, 'utf8');
  response.writeHead(200, { 'content-type': type, 'cache-control': 'no-cache' });
  response.end(text.replaceAll('{{OTHER}}', `http://localhost:${server.address().port}/${name}/`));
}

const server = createServer(answer).listen(0, '127.0.0.1', () => console.log(server.address().port));
// Whoever started the server holds its input open, so it ends when they do, however they end.
process.stdin.on('end', process.exit).resume();
