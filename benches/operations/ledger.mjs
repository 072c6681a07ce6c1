// The site that the operations share: a page of 50,000 elements, and a 50 MB download.
import { repeat, sendPage } from '../harness/html.mjs';

// Ten elements a row.
const row = (n) => `<tr>
  <td><input type="checkbox" aria-label="Select ${n}"></td>
  <td><a href="#entry-${n}">Entry ${n}</a></td>
  <td>Account ${n % 83}</td><td>Memo ${n}.</td><td>${(n * 37) % 500}</td>
  <td><button>Void ${n}</button></td>
</tr>`;

const PAGE = `<h1>Ledger</h1>
<label>Note <textarea></textarea></label> <a id="export" href="export">Export</a> <output></output>
<table onclick="document.querySelector('output').append(event.target.textContent + ';')">${repeat(5000, row)}</table>`;

export default (_request, response, url) => {
  if (!url.pathname.endsWith('/export')) return sendPage(response, 'Ledger', PAGE);
  response.writeHead(200, { 'content-disposition': 'attachment; filename="ledger.csv"' });
  response.end(Buffer.alloc(50e6, '1,2,3\n'));
  return true;
};
