// The members of Playwright's API that tabwarden lacks. Each throws an error that says so.

import { names, refusal, refuse as refuseWith } from '../runtime/refusal.ts';
import { Browser, BrowserType } from './browser.ts';
import { BrowserContext } from './context.ts';
import { SingleElement } from './element.ts';
import { APIRequestContext, APIResponse } from './fetch.ts';
import { Frame } from './frame.ts';
import { ElementHandle } from './handle.ts';
import { Locator } from './locator.ts';
import { Request, Response } from './network.ts';
import { ConsoleMessage, Download, ReadStream, WebError } from './notices.ts';
import { Page } from './page.ts';
import { Scope } from './scope.ts';
import { JSHandle } from './values.ts';

const ALTERNATIVES: Record<string, string> = {
  emulateMedia: 'give `colorScheme` or `reducedMotion` to browser.newContext()',
  evaluateHandle: 'use evaluate() for a value, or a locator for an element',
  launchPersistentContext: 'keep a login with --save-state and --state',
  setExtraHTTPHeaders: 'give `extraHTTPHeaders` to browser.newContext()',
  setGeolocation: 'give `geolocation` to browser.newContext()',
  setStorageState: 'give `storageState` to browser.newContext()',
  tap: 'use click()',
};

/** As the runtime's `refuse`, with the advice above. */
export function refuse<Target extends object>(target: Target, owner: string, list: string): Target {
  return refuseWith(target, owner, list, ALTERNATIVES);
}

/** For members that are objects, such as `page.clock`. */
function refuseObjects(target: object, owner: string, list: string): void {
  for (const name of names(list)) Object.defineProperty(target, name, { get: refusal(`${owner}.${name}`) });
}

export function refuseUnoffered(): void {
  refuse(Scope.prototype, 'page', 'ariaSnapshotJSON evaluateHandle tap');
  refuse(
    Page.prototype,
    'page',
    `addLocatorHandler cancelPickLocator clearConsoleMessages clearPageErrors consoleMessages emulateMedia
     exposeBinding exposeFunction hideHighlight pageErrors pause pickLocator removeLocatorHandler requestGC requests
     routeFromHAR routeWebSocket setExtraHTTPHeaders video workers`,
  );
  refuseObjects(Page.prototype, 'page', 'accessibility clock coverage localStorage screencast sessionStorage');
  refuseObjects(Page.prototype, 'page', 'touchscreen webmcp');
  refuse(Frame.prototype, 'frame', 'frameElement');
  refuseObjects(Frame.prototype, 'frame', 'webmcp');
  refuse(SingleElement.prototype, 'locator', 'evaluateHandle tap');
  refuse(
    Locator.prototype,
    'locator',
    'ariaSnapshotJSON drop hideHighlight highlight normalize waitForFunction within',
  );
  refuse(ElementHandle.prototype, 'elementHandle', 'getProperties jsonValue ownerFrame');
  refuse(JSHandle.prototype, 'jsHandle', 'asElement evaluate evaluateHandle getProperties getProperty');
  refuse(
    BrowserContext.prototype,
    'context',
    `backgroundPages exposeBinding exposeFunction newCDPSession routeFromHAR routeWebSocket serviceWorkers
     setExtraHTTPHeaders setGeolocation setHTTPCredentials setOffline setStorageState`,
  );
  refuseObjects(BrowserContext.prototype, 'context', 'clock credentials debugger tracing');
  refuse(Browser.prototype, 'browser', 'bind newBrowserCDPSession startTracing stopTracing unbind version');
  refuse(
    BrowserType.prototype,
    'chromium',
    'connect connectOverCDP executablePath launchPersistentContext launchServer',
  );
  refuse(Request.prototype, 'request', 'existingResponse serviceWorker sizes timing');
  refuse(Response.prototype, 'response', 'fromServiceWorker httpVersion securityDetails serverAddr');
  refuse(APIRequestContext.prototype, 'request', 'addCookies clearCookies cookies');
  refuseObjects(APIRequestContext.prototype, 'request', 'tracing');
  refuse(APIResponse.prototype, 'response', 'securityDetails serverAddr timing');
  refuse(Download.prototype, 'download', 'cancel delete');
  refuse(ReadStream.prototype, 'stream', 'on once pipe read setEncoding toArray');
  refuse(ConsoleMessage.prototype, 'consoleMessage', 'args location timestamp worker');
  refuse(WebError.prototype, 'webError', 'location');
}
