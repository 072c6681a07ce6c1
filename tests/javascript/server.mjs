// Serves site/ and a few endpoints on loopback, and prints its port. `localhost` reaches it as a second site.

import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';

const seen = [];

const ENDPOINTS = {
  async '/echo'(request, response) {
    const { method, url, headers } = request;
    const body = (await buffer(request)).toString();
    response.writeHead(200, ['content-type', 'application/json', 'x-twice', 'a', 'x-twice', 'b']);
    response.end(JSON.stringify({ method, url, headers, body }));
  },
  '/seen': (_, response) => response.end(JSON.stringify(seen)),
  '/redirect': (_, response) => response.writeHead(302, { location: '/second.html' }).end(),
  '/broken': (request) => request.socket.destroy(),
  '/login': (_, response) => response.writeHead(200, { 'set-cookie': ['user=ada', 'key=7; HttpOnly'] }).end('hello'),
  '/report'(_, response) {
    response.writeHead(200, { 'content-disposition': 'attachment; filename="report.csv"' }).end('a,b\n1,é\n');
  },
  '/tag.js': (_, response) => response.writeHead(200, { 'content-type': 'text/javascript' }).end('window.tag = 2'),
};

const server = createServer(async (request, response) => {
  const { pathname } = new URL(request.url, 'http://127.0.0.1');
  seen.push(request.url);
  if (ENDPOINTS[pathname]) return ENDPOINTS[pathname](request, response);
  const page = await readFile(new URL(`site${pathname}`, import.meta.url), 'utf8').catch(() => null);
  response.writeHead(page ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' });
  response.end(page?.replaceAll('{{OTHER}}', `http://localhost:${server.address().port}`) ?? 'not found');
});
server.listen(0, '127.0.0.1', () => console.log(server.address().port));
