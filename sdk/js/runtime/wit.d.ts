// The interfaces of wit/ as the runner sees them, where they are documented. A `result` returns its value, or throws
// an Error whose `payload` is the error.

declare module 'tabwarden:browser/types@0.1.0' {
  export type Headers = [string, string][];
  export type Options = [string, Value][];
  export type Value =
    | { tag: 'flag'; val: boolean }
    | { tag: 'number'; val: number }
    | { tag: 'text'; val: string }
    | { tag: 'texts'; val: string[] }
    | { tag: 'json'; val: string }
    | { tag: 'bytes'; val: Uint8Array };
  export interface HostError {
    code: string;
    message: string;
    outcome: Outcome;
  }
  export type Outcome = 'not-started' | 'completed' | 'unknown';
  export interface Rect {
    x: number;
    y: number;
    width: number;
    height: number;
  }
  export interface Matches {
    count: number;
    values: (string | null)[];
  }
  export interface Excerpt {
    text: string;
    length: number;
    nextOffset: number | null;
  }
  export interface Link {
    text: string;
    href: string;
  }
  export interface Table {
    caption: string;
    headers: string[];
    rows: string[][];
  }
  export interface Form {
    fields: Field[];
    errors: string[];
  }
  export interface Field {
    label: string;
    id: string;
    name: string;
    kind: string;
    value: string;
    checked: boolean;
    disabled: boolean;
    readOnly: boolean;
    required: boolean;
    visible: boolean;
    invalid: boolean;
    error: string;
    placeholder: string;
  }
  export interface Navigated {
    url: string;
    response: Response | null;
  }
  export interface Request {
    id: number;
    tab: number;
    frame: number;
    url: string;
    method: string;
    resourceType: string;
    headers: Headers;
    body: Uint8Array | null;
    redirectedFrom: number | null;
  }
  export interface Response {
    request: Request;
    status: number;
    statusText: string;
    headers: Headers;
  }
  export interface Fetched {
    url: string;
    status: number;
    statusText: string;
    headers: Headers;
    body: Uint8Array;
  }
  export interface ContextInfo {
    id: number;
    active: boolean;
    tabs: number[];
    activeTab: number | null;
    baseUrl: string | null;
  }
  export interface TabInfo {
    id: number;
    context: number;
    url: string;
    title: string;
    active: boolean;
    opener: number | null;
    dialog: Dialog | null;
  }
  export interface FrameInfo {
    id: number;
    parent: number | null;
    url: string;
    name: string;
  }
  export interface Dialog {
    kind: string;
    message: string;
    defaultValue: string;
  }
  export interface Cookie {
    name: string;
    value: string;
    url: string | null;
    domain: string;
    path: string;
    expires: number | null;
    httpOnly: boolean;
    secure: boolean;
    sameSite: string | null;
    partitionKey: string | null;
  }
  /** Any of the resources of the `pending` interface. */
  export interface Pending<T> extends Disposable {
    id(): number;
    wait(): T;
  }
}

declare module 'tabwarden:browser/read@0.1.0' {
  import type {
    ContextInfo,
    Excerpt,
    Form,
    FrameInfo,
    Link,
    Matches,
    Options,
    Pending,
    Rect,
    TabInfo,
    Table,
  } from 'tabwarden:browser/types@0.1.0';
  export function contexts(): Pending<ContextInfo[]>;
  export function tabs(): Pending<TabInfo[]>;
  export function frames(tab: number): Pending<FrameInfo[]>;
  export function find(tab: number, selector: string, options: Options): Pending<string>;
  export function query(tab: number, selector: string, property: string, options: Options): Pending<Matches>;
  export function get(tab: number, selector: string, property: string, options: Options): Pending<string | null>;
  export function is(tab: number, selector: string, state: string, options: Options): Pending<boolean>;
  export function bounds(tab: number, selector: string, options: Options): Pending<Rect | null>;
  export function snapshot(tab: number, selector: string, options: Options): Pending<Excerpt>;
  export function text(tab: number, selector: string, options: Options): Pending<Excerpt>;
  export function markdown(tab: number, selector: string, options: Options): Pending<Excerpt>;
  export function links(tab: number, selector: string, options: Options): Pending<Link[]>;
  export function tables(tab: number, selector: string, options: Options): Pending<Table[]>;
  export function form(tab: number, selector: string, options: Options): Pending<Form>;
  export function screenshot(tab: number, selector: string, options: Options): Pending<Uint8Array>;
  export function pdf(tab: number, options: Options): Pending<Uint8Array>;
  export function waitFor(tab: number, selector: string, state: string, options: Options): Pending<void>;
  export function waitForLoad(tab: number, selector: string, state: string, options: Options): Pending<void>;
  export function waitForUrl(tab: number, selector: string, pattern: string, options: Options): Pending<void>;
  export function listen(topics: string[]): Pending<void>;
  export function responseBody(request: number, options: Options): Pending<Uint8Array>;
  export function downloadBody(download: number, options: Options): Pending<Uint8Array>;
}

declare module 'tabwarden:browser/navigate@0.1.0' {
  import type { Navigated, Options, Pending } from 'tabwarden:browser/types@0.1.0';
  export function open(tab: number, url: string, options: Options): Pending<Navigated>;
  export function openInFrame(tab: number, selector: string, url: string, options: Options): Pending<Navigated>;
  export function history(tab: number, step: string, options: Options): Pending<Navigated>;
  export function newContext(options: Options): Pending<number>;
  export function selectContext(context: number): Pending<void>;
  export function closeContext(context: number): Pending<void>;
  export function newTab(context: number): Pending<number>;
  export function selectTab(tab: number): Pending<void>;
  export function closeTab(tab: number): Pending<void>;
  export function setViewport(tab: number, width: number, height: number): Pending<void>;
  export function grantPermissions(context: number, permissions: string[], options: Options): Pending<void>;
  export function intercept(context: number, patterns: string[]): Pending<void>;
  export function continueRoute(route: number): Pending<void>;
  export function abortRoute(route: number, reason: string | null): Pending<void>;
  export function dismissDialog(tab: number): Pending<void>;
  export function close(): Pending<void>;
}

declare module 'tabwarden:browser/input@0.1.0' {
  import type { Excerpt, Fetched, Options, Pending } from 'tabwarden:browser/types@0.1.0';
  export interface Choice {
    valueOrLabel: string | null;
    value: string | null;
    label: string | null;
    index: number | null;
  }
  export function click(tab: number, selector: string, options: Options): Pending<void>;
  export function hover(tab: number, selector: string, options: Options): Pending<void>;
  export function setChecked(tab: number, selector: string, checked: boolean, options: Options): Pending<void>;
  export function drag(tab: number, selector: string, to: string, options: Options): Pending<void>;
  export function fill(tab: number, selector: string, text: string, options: Options): Pending<void>;
  export function typeText(tab: number, selector: string, text: string, options: Options): Pending<void>;
  export function press(tab: number, selector: string, key: string, options: Options): Pending<void>;
  export function select(tab: number, selector: string, choices: Choice[], options: Options): Pending<string[]>;
  export function focus(tab: number, selector: string, options: Options): Pending<void>;
  export function blur(tab: number, selector: string, options: Options): Pending<void>;
  export function selectText(tab: number, selector: string, options: Options): Pending<void>;
  export function scrollIntoView(tab: number, selector: string, options: Options): Pending<void>;
  export function scroll(tab: number, selector: string, x: number, y: number, options: Options): Pending<void>;
  export function batchClick(tab: number, selector: string, options: Options): Pending<Excerpt>;
  export function batchFill(tab: number, selector: string, text: string, options: Options): Pending<Excerpt>;
  export function batchPress(tab: number, selector: string, key: string, options: Options): Pending<Excerpt>;
  export function keyDown(tab: number, key: string, options: Options): Pending<void>;
  export function keyUp(tab: number, key: string, options: Options): Pending<void>;
  export function keyPress(tab: number, key: string, options: Options): Pending<void>;
  export function keyType(tab: number, text: string, options: Options): Pending<void>;
  export function keyInsert(tab: number, text: string, options: Options): Pending<void>;
  export function mouseMove(tab: number, x: number, y: number, options: Options): Pending<void>;
  export function mouseDown(tab: number, options: Options): Pending<void>;
  export function mouseUp(tab: number, options: Options): Pending<void>;
  export function mouseClick(tab: number, x: number, y: number, options: Options): Pending<void>;
  export function mouseWheel(tab: number, x: number, y: number, options: Options): Pending<void>;
  export function acceptDialog(tab: number, text: string | null): Pending<void>;
  export function rewriteRoute(route: number, options: Options): Pending<void>;
  export function request(context: number, url: string, options: Options): Pending<Fetched>;
}

declare module 'tabwarden:browser/upload@0.1.0' {
  import type { Options, Pending } from 'tabwarden:browser/types@0.1.0';
  export interface FileContent {
    name: string;
    mimeType: string;
    content: Uint8Array;
  }
  export type File = { tag: 'path'; val: string } | { tag: 'content'; val: FileContent };
  export function setFiles(tab: number, selector: string, files: File[], options: Options): Pending<void>;
}

declare module 'tabwarden:browser/eval@0.1.0' {
  import type { Headers, Options, Pending } from 'tabwarden:browser/types@0.1.0';
  export function evaluate(
    tab: number,
    selector: string,
    source: string,
    argument: string,
    options: Options,
  ): Pending<string>;
  export function waitForFunction(
    tab: number,
    selector: string,
    source: string,
    argument: string,
    options: Options,
  ): Pending<string>;
  export function addInitScript(context: number, tab: number | null, source: string): Pending<void>;
  export function setContent(tab: number, selector: string, html: string, options: Options): Pending<void>;
  export function dispatchEvent(
    tab: number,
    selector: string,
    event: string,
    init: string,
    options: Options,
  ): Pending<void>;
  export function fulfillRoute(route: number, status: number, headers: Headers, body: Uint8Array): Pending<void>;
}

declare module 'tabwarden:browser/cookies@0.1.0' {
  import type { Cookie, Options, Pending } from 'tabwarden:browser/types@0.1.0';
  export function getCookies(context: number, urls: string[]): Pending<Cookie[]>;
  export function addCookies(context: number, cookies: Cookie[]): Pending<void>;
  export function clearCookies(context: number, options: Options): Pending<void>;
  export function storageState(context: number): Pending<string>;
  export function restoreContext(state: string, options: Options): Pending<number>;
}

declare module 'tabwarden:browser/files@0.1.0' {
  import type { Options, Pending } from 'tabwarden:browser/types@0.1.0';
  export function readFile(path: string): Pending<Uint8Array>;
  export function writeFile(path: string, content: Uint8Array, options: Options): Pending<string>;
  export function saveDownload(download: number, path: string | null, options: Options): Pending<string>;
}

declare module 'tabwarden:browser/model@0.1.0' {
  import type { Options, Pending } from 'tabwarden:browser/types@0.1.0';
  export function extract(tab: number, selector: string, schema: string, options: Options): Pending<string>;
}

declare module 'tabwarden:browser/events@0.1.0' {
  import type { Dialog, Request, Response } from 'tabwarden:browser/types@0.1.0';
  export interface TabOpened {
    tab: number;
    context: number;
    opener: number | null;
  }
  export interface FrameNavigated {
    tab: number;
    frame: number;
    main: boolean;
    url: string;
  }
  export interface Loaded {
    tab: number;
    state: string;
  }
  export interface DialogOpened {
    tab: number;
    dialog: Dialog;
    open: boolean;
  }
  export interface Download {
    tab: number;
    download: number;
    url: string;
    suggestedName: string;
  }
  export interface FileChooser {
    tab: number;
    selector: string;
    multiple: boolean;
  }
  export interface ConsoleMessage {
    tab: number;
    level: string;
    text: string;
  }
  export interface PageError {
    tab: number;
    name: string;
    message: string;
    stack: string;
  }
  export interface RequestEnded {
    tab: number;
    request: number;
    failure: string | null;
  }
  export interface Route {
    route: number;
    request: Request;
  }
  export interface Blocked {
    site: string;
    reason: string;
  }
  export type Event =
    | { tag: 'tab-opened'; val: TabOpened }
    | { tag: 'tab-closed'; val: number }
    | { tag: 'tab-crashed'; val: number }
    | { tag: 'navigated'; val: FrameNavigated }
    | { tag: 'loaded'; val: Loaded }
    | { tag: 'dialog'; val: DialogOpened }
    | { tag: 'download'; val: Download }
    | { tag: 'file-chooser'; val: FileChooser }
    | { tag: 'console'; val: ConsoleMessage }
    | { tag: 'page-error'; val: PageError }
    | { tag: 'request'; val: Request }
    | { tag: 'response'; val: Response }
    | { tag: 'request-ended'; val: RequestEnded }
    | { tag: 'route'; val: Route }
    | { tag: 'blocked'; val: Blocked }
    | { tag: 'other'; val: string };
  export type Ready = { tag: 'ended'; val: number } | { tag: 'event'; val: Event } | { tag: 'timed-out' };
  export function next(timeout: number | null): Ready;
  export function now(): number;
}

declare module 'tabwarden:browser/log@0.1.0' {
  export function write(level: string, text: string): void;
}

declare module 'tabwarden:browser/util@0.1.0' {
  export interface Url {
    href: string;
    origin: string;
    protocol: string;
    username: string;
    password: string;
    host: string;
    hostname: string;
    port: string;
    pathname: string;
    search: string;
    hash: string;
  }
  export function parseUrl(text: string, base: string | null): Url | null;
  export function setUrlPart(href: string, part: string, value: string): Url | null;
  export function globMatches(glob: string, url: string): boolean;
  export function encodeUtf8(text: string): Uint8Array;
  export function decodeUtf8(bytes: Uint8Array): string;
  export function randomBytes(length: number): Uint8Array;
}

declare module 'tabwarden:browser/runner-exit@0.1.0' {
  export function exit(outcome: { tag: 'ok' | 'err'; val: string }): never;
}
