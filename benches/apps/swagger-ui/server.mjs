// node server.mjs DIR PORT: serves Swagger UI from DIR, and the inventory API that it documents.
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { json } from 'node:stream/consumers';

const [dir, port] = process.argv.slice(2);
const dist = (file) => fs.readFileSync(path.join(dir, 'node_modules/swagger-ui-dist', file));
const files = {
  '/': [
    'text/html',
    `<!doctype html><html lang="en"><meta charset="utf-8"><title>Inventory API</title>
<link rel="stylesheet" href="/swagger-ui.css"><div id="ui"></div><script src="/swagger-ui-bundle.js"></script>
<script>SwaggerUIBundle({ url: '/openapi.json', dom_id: '#ui', deepLinking: true, validatorUrl: null })</script>`,
  ],
  '/swagger-ui.css': ['text/css', dist('swagger-ui.css')],
  '/swagger-ui-bundle.js': ['text/javascript', dist('swagger-ui-bundle.js')],
  '/openapi.json': ['application/json', fs.readFileSync(new URL('openapi.json', import.meta.url))],
};
let items = [
  { id: 1, name: 'Hammer', kind: 'tool', stock: 4 },
  { id: 2, name: 'Bolt', kind: 'part', stock: 250 },
];

http
  .createServer(async (req, res) => {
    const url = new URL(req.url, 'http://127.0.0.1');
    const send = (status, type, body, headers) =>
      res.writeHead(status, { 'content-type': `${type}; charset=utf-8`, ...headers }).end(body);
    const reply = (status, value) => send(status, 'application/json', JSON.stringify(value));
    const route = `${req.method} ${url.pathname}`;
    if (files[url.pathname]) return send(200, ...files[url.pathname]);
    if (route === 'GET /api/items')
      return reply(
        200,
        items.filter((item) => item.kind === (url.searchParams.get('kind') ?? item.kind)),
      );
    if (route === 'GET /api/export')
      return send(200, 'text/csv', items.map((item) => `${item.id},${item.name},${item.stock}\n`).join(''), {
        'content-disposition': 'attachment; filename="items.csv"',
      });
    if (req.method === 'GET') return reply(404, { error: 'not found' });
    if (req.headers['x-api-key'] !== 'throwaway-key') return reply(401, { error: 'key needed' });
    if (route === 'POST /api/items') {
      const body = await json(req).catch(() => null);
      if (!body) return reply(400, { error: 'bad JSON' });
      items.push({ id: Math.max(0, ...items.map((item) => item.id)) + 1, ...body });
      return reply(201, items.at(-1));
    }
    const id = Number(route.match(/^DELETE \/api\/items\/(\d+)$/)?.[1]);
    if (!items.some((item) => item.id === id)) return reply(404, { error: 'not found' });
    items = items.filter((item) => item.id !== id);
    reply(200, { deleted: id });
  })
  .listen(Number(port), '127.0.0.1');
