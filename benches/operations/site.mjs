// The site that the operations run on: a ledger with ten elements a row, and its export of 4 kB a row.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { repeat, sendPage } from '../harness/html.mjs';

export const EXPORT_BYTES_PER_ROW = 4000;

const row = (n) => `<tr>
  <td><input type="checkbox" aria-label="Select ${n}"></td>
  <td><a href="#entry-${n}">Entry ${n}</a></td>
  <td>Account ${n % 83}</td><td>Memo ${n}.</td><td>${(n * 37) % 500}</td>
  <td><button>Void ${n}</button></td>
</tr>`;

export async function startSite(rows) {
  const page = `<h1>Ledger</h1>
<label>Note <textarea></textarea></label> <a id="export" href="export">Export</a> <output></output>
<table onclick="document.querySelector('output').textContent = event.target.textContent">${repeat(rows, row)}</table>`;
  const file = Buffer.alloc(rows * EXPORT_BYTES_PER_ROW, '1,2,3\n');
  const server = createServer(({ url }, response) => {
    if (url !== '/export') return sendPage(response, 'Ledger', page);
    return response.writeHead(200, { 'content-disposition': 'attachment; filename="ledger.csv"' }).end(file);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}/`, stop: () => server.close() };
}
