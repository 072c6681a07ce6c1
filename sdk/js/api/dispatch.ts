// Turns the host's events into those of pages and contexts.

import type * as events from 'tabwarden:browser/events@0.1.0';
import { acceptDialog } from 'tabwarden:browser/input@0.1.0';
import { dismissDialog } from 'tabwarden:browser/navigate@0.1.0';
import { settle } from '../runtime/loop.ts';
import { watch } from '../runtime/rejections.ts';
import { recover } from './errors.ts';
import { endRequest, requestFor, responseFor } from './network.ts';
import { ConsoleMessage, Dialog, Download, FileChooser, WebError } from './notices.ts';
import type { Page } from './page.ts';
import { contexts, pages } from './registry.ts';
import { Route } from './route.ts';
import { abandonWaits, noteBlocked } from './waits.ts';

export function dispatch(event: events.Event): void {
  switch (event.tag) {
    case 'tab-opened':
      opened(event.val);
      break;
    case 'tab-closed':
      pages.get(event.val)?.markClosed();
      break;
    case 'tab-crashed':
      crashed(pages.get(event.val));
      break;
    case 'dialog':
      if (event.val.open) watch(offerDialog(event.val));
      break;
    case 'request':
      pages.get(event.val.tab)?.report('request', requestFor(event.val));
      break;
    case 'response':
      pages.get(event.val.request.tab)?.report('response', responseFor(event.val));
      break;
    case 'request-ended': {
      const { tab, request: id, failure } = event.val;
      const request = endRequest(id, failure);
      if (request) pages.get(tab)?.report(failure === null ? 'requestfinished' : 'requestfailed', request);
      break;
    }
    case 'route':
      watch(offerRoute(event.val));
      break;
    case 'blocked':
      noteBlocked(event.val.reason);
      break;
    case 'other':
      break;
    default: {
      const page = pages.get(event.val.tab);
      if (page) dispatchToPage(page, event);
    }
  }
}

function dispatchToPage(page: Page, event: events.Event): void {
  if (event.tag === 'navigated') {
    const frame = page.tree.find(event.val.frame);
    if (!frame) return;
    frame.reportedUrl = frame.info.url = event.val.url;
    page.report('framenavigated', frame);
  } else if (event.tag === 'loaded') {
    const { state } = event.val;
    if (state === 'load' || state === 'domcontentloaded') page.emit(state, page);
  } else if (event.tag === 'download') {
    page.report('download', new Download(page, event.val));
  } else if (event.tag === 'file-chooser') {
    page.emit('filechooser', new FileChooser(page, event.val));
  } else if (event.tag === 'console') {
    page.report('console', new ConsoleMessage(page, event.val));
  } else if (event.tag === 'page-error') {
    const { name, message, stack } = event.val;
    const error = Object.assign(new Error(message), { name, stack });
    page.context().emit('weberror', new WebError(page, error));
    page.emit('pageerror', error);
  }
}

function opened({ tab, context: id, opener }: events.TabOpened): void {
  const context = contexts.get(id);
  if (context?.spareTab !== tab) context?.adopt(tab, opener === null ? undefined : pages.get(opener));
}

function crashed(page: Page | undefined): void {
  if (!page) return;
  page.emit('crash', page);
  abandonWaits(page, 'the page crashed');
}

/** With no listener, a dialog is dismissed, but nothing holds a page back from leaving. */
async function offerDialog({ tab, dialog }: events.DialogOpened): Promise<void> {
  const page = pages.get(tab);
  if (page?.report('dialog', new Dialog(page, dialog))) return;
  const dismiss = () => settle(dismissDialog(tab));
  const answering = dialog.kind === 'beforeunload' ? settle(acceptDialog(tab, null)).catch(dismiss) : dismiss();
  await answering.catch(recover(['closed', 'invalid'], undefined));
}

async function offerRoute({ route: id, request }: events.Route): Promise<void> {
  const page = pages.get(request.tab);
  const context = page?.context();
  const route = new Route(id, requestFor(request), context);
  for (const owner of [page, context]) {
    if (await owner?.router.handle(route)) return;
  }
  await route.continue();
}
