// The operations as an agent's tools, over MCP or HTTP. `call` gives a result's fields. No tool presses a row of keys.
import { readFile } from 'node:fs/promises';

export function operationsOver(call) {
  async function inParts(tool, field, parameters = {}) {
    let text = '';
    for (let offset = 0; offset !== undefined; ) {
      const part = await call(tool, { ...parameters, offset });
      text += part[field];
      offset = part.nextOffset;
    }
    return text;
  }
  const textOf = async (selector, nth) => (await call('browser_get_text', { selector, nth })).text;
  return {
    open: (url) => call('browser_navigate', { url }),
    async role(row) {
      await call('browser_click', { selector: `role=button[name="Void ${row}"]` });
      return textOf('output');
    },
    text: (row) => textOf(`text=Memo ${row}.`),
    async loop() {
      const { count } = await call('browser_query', { selector: 'td a' });
      const texts = [];
      for (let nth = count - 19; nth <= count; nth++) texts.push(await textOf('td a', nth));
      return texts;
    },
    async fill(row) {
      await call('browser_type', { selector: 'label="Note"i', text: `Paid ${row}` });
      return (await call('browser_extract', { format: 'form', selector: 'label' })).fields[0].value;
    },
    snapshot: () => inParts('browser_snapshot', 'snapshot'),
    markdown: () => inParts('browser_extract', 'markdown'),
    screenshot: async () => (await readFile((await call('browser_screenshot', {})).imagePath)).toString('latin1', 1, 4),
    results: () => inParts('browser_get_text', 'text', { selector: 'table' }),
    download: async () => (await call('browser_click', { selector: '#export' })).downloads[0].path,
  };
}
