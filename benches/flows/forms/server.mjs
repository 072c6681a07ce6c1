import { text } from 'node:stream/consumers';
import { escapeHtml, sendPage } from '../../harness/html.mjs';
import { COUNTRIES, TEXT_FIELDS } from './customers.mjs';

const TYPES = { email: 'email', phone: 'tel' };

function field([name, label]) {
  const control =
    name === 'notes'
      ? `<textarea id="${name}" name="${name}"></textarea>`
      : `<input id="${name}" name="${name}" type="${TYPES[name] ?? 'text'}" required>`;
  return `<label for="${name}">${label}</label>${control}`;
}

const FORM = `
<style>
  body { font: 15px sans-serif; max-width: 36rem; margin: 1rem auto }
  form { display: grid; grid-template-columns: 9rem 1fr; gap: .6rem }
  input, select, textarea, button { font: inherit; padding: .3rem }
</style>
<h1>New customer</h1>
<form method="post">
  ${Object.entries(TEXT_FIELDS).map(field).join('')}
  <label for="country">Country</label>
  <select id="country" name="country"><option></option>${COUNTRIES.map((name) => `<option>${name}</option>`).join('')}</select>
  <label for="terms">Accepts the terms</label><input id="terms" name="terms" type="checkbox">
  <button>Save customer</button>
</form>`;

// A saved form comes back empty, under a line that repeats what the server was sent.
export default async (request, response) => {
  if (request.method === 'GET') return sendPage(response, 'New customer', FORM);
  const values = [...new URLSearchParams(await text(request)).values()];
  return sendPage(response, 'New customer', `<p role="status">${escapeHtml(values.join('|'))}</p>${FORM}`);
};
