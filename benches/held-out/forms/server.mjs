import { text } from 'node:stream/consumers';
import { escapeHtml, sendPage } from '../../harness/html.mjs';
import { CATEGORIES, CURRENCIES, TEXT_FIELDS } from './claims.mjs';

const field = ([name, label]) => `<label>${label}<input name="${name}" required></label>`;
const radio = (code) => `<label><input type="radio" name="currency" value="${code}">${code}</label>`;
const option = (name) => `<option>${name}</option>`;

// The form is taller than the window, and checks each field as it is typed in.
const FORM = `
<link rel="stylesheet" href="claim.css">
<h1>Expense claim</h1>
<form method="post" oninput="event.target.ariaInvalid = !event.target.validity.valid">
  ${Object.entries(TEXT_FIELDS).map(field).join('')}
  <label>Category<select name="category"><option></option>${CATEGORIES.map(option).join('')}</select></label>
  <fieldset><legend>Currency</legend>${CURRENCIES.map(radio).join('')}</fieldset>
  <label><input type="checkbox" name="true">The claim is true</label>
  <button>Send claim</button>
</form>`;

// A claim that is sent redirects to an empty form, under a line that repeats it.
export default async (request, response, url) => {
  if (!url.pathname.endsWith('/')) return false;
  if (request.method === 'POST') {
    const sent = [...new URLSearchParams(await text(request)).values()].join('|');
    response.writeHead(303, { location: `?${new URLSearchParams({ sent })}` }).end();
    return true;
  }
  return sendPage(
    response,
    'Expense claim',
    `<output>${escapeHtml(url.searchParams.get('sent') ?? '')}</output>${FORM}`,
  );
};
