// Helpers for the sites that the flows run on.

/** Answers with an HTML page, and returns true, which tells the server that the request is dealt with. */
export function sendPage(response, title, body) {
  response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' });
  response.end(`<!doctype html><html lang="en"><title>${title}</title><link rel="icon" href="data:,">${body}</html>`);
  return true;
}

/** The markup that `render` gives for each number from 0 to `count`, exclusive. */
export const repeat = (count, render) => Array.from({ length: count }, (_, index) => render(index)).join('');

export const escapeHtml = (text) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
