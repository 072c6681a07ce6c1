/** The API that scripts see. Members mean what Playwright's of the same name do, unless a comment says more. */
declare module 'tabwarden' {
  /** A script's default export. What it returns is the result of the run. */
  export type Script<Input = unknown> = (fixtures: Fixtures & { input: Input }) => unknown;
  export type Fixtures = { page: Page; context: BrowserContext; browser: Browser };

  export const chromium: BrowserType;
  export const devices: Record<string, ContextOptions>;
  export const errors: { TimeoutError: new (message: string) => Error };
  export const request: { newContext(options?: ContextOptions & Timeout): Promise<APIRequestContext> };
  export const selectors: { setTestIdAttribute(name: string): void };

  /** What a failed operation throws. Only an outcome of `not-started` is safe to repeat. */
  export type OperationError = Error & { code: string; outcome: 'not-started' | 'completed' | 'unknown' };

  /** A `Buffer`. */
  export type Bytes = Uint8Array & { toString(encoding?: string): string };
  // biome-ignore lint/suspicious/noExplicitAny: only the caller knows the shape of a page's data and elements
  export type Unchecked = any;
  export type PageFunction<Args extends unknown[], Result> = string | ((...args: Args) => Result | Promise<Result>);
  export type Unboxed<Arg> = Arg extends ElementHandle ? Unchecked : Arg;

  export type Point = { x: number; y: number };
  export type Size = { width: number; height: number };
  export type Headers = Record<string, string>;
  /** The web's `URL` and `URLSearchParams`, wherever the editor knows them. */
  export type Url = typeof globalThis extends { URL: { prototype: infer Known } } ? Known : Unchecked;
  export type SearchParams = { getAll(name: string): string[] };
  export type TextMatch = string | RegExp;
  export type UrlMatch = string | RegExp | ((url: Url) => boolean);
  export type LoadState = 'load' | 'domcontentloaded' | 'networkidle';
  export type FilePayload = { name: string; mimeType: string; buffer: Uint8Array };
  export type Files = string | FilePayload | readonly (string | FilePayload)[];
  export type Choice = string | ElementHandle | { value?: string; label?: string; index?: number };
  export type Choices = Choice | readonly Choice[] | null;
  export type InitScript<Arg> = string | ((arg: Arg) => unknown) | { path?: string; content?: string };

  /** In milliseconds; 0 means no limit. */
  export type Timeout = { timeout?: number };
  export type Strict = { strict?: boolean };
  export type Exact = { exact?: boolean };
  export type InputOptions = Timeout & { noWaitAfter?: boolean };
  export type ForceOptions = InputOptions & { force?: boolean };
  export type KeyOptions = InputOptions & { delay?: number };
  export type CheckOptions = ForceOptions & { position?: Point; trial?: boolean };
  export type HoverOptions = CheckOptions & { modifiers?: ('Alt' | 'Control' | 'ControlOrMeta' | 'Meta' | 'Shift')[] };
  export type ButtonOptions = { button?: 'left' | 'right' | 'middle'; clickCount?: number };
  export type ClickOptions = HoverOptions & ButtonOptions & { delay?: number; steps?: number };
  export type DragOptions = ForceOptions & {
    sourcePosition?: Point;
    targetPosition?: Point;
    trial?: boolean;
    steps?: number;
  };
  export type WaitOptions = Timeout & { state?: 'attached' | 'detached' | 'visible' | 'hidden' };
  export type PresenceOptions = Timeout & Strict & { state?: 'attached' | 'visible' };
  export type LoadOptions = Timeout & { waitUntil?: LoadState | 'commit' };
  export type CloseOptions = { reason?: string };
  export type FilterOptions = {
    has?: Locator;
    hasNot?: Locator;
    hasText?: TextMatch;
    hasNotText?: TextMatch;
    visible?: boolean;
  };
  export type RoleOptions = Exact & {
    name?: TextMatch;
    checked?: boolean;
    disabled?: boolean;
    expanded?: boolean;
    includeHidden?: boolean;
    level?: number;
    pressed?: boolean;
    selected?: boolean;
  };
  export type ScreenshotOptions = Timeout & {
    /** Needs `--out`. */
    path?: string;
    type?: 'png' | 'jpeg';
    quality?: number;
    fullPage?: boolean;
    clip?: Point & Size;
    omitBackground?: boolean;
    mask?: Locator[];
    maskColor?: string;
    scale?: 'css' | 'device';
    animations?: 'disabled' | 'allow';
    caret?: 'hide' | 'initial';
  };
  export type PdfOptions = {
    /** Needs `--out`. */
    path?: string;
    format?: string;
    width?: string | number;
    height?: string | number;
    margin?: Partial<Record<'top' | 'right' | 'bottom' | 'left', string | number>>;
    landscape?: boolean;
    printBackground?: boolean;
    scale?: number;
    pageRanges?: string;
    preferCSSPageSize?: boolean;
    outline?: boolean;
    tagged?: boolean;
  };
  export type ContextOptions = {
    viewport?: Size | null;
    deviceScaleFactor?: number;
    isMobile?: boolean;
    hasTouch?: boolean;
    userAgent?: string;
    locale?: string;
    timezoneId?: string;
    colorScheme?: 'light' | 'dark' | 'no-preference';
    reducedMotion?: 'reduce' | 'no-preference';
    geolocation?: { latitude: number; longitude: number; accuracy?: number };
    permissions?: string[];
    extraHTTPHeaders?: Headers;
    baseURL?: string;
    strictSelectors?: boolean;
    /** Needs `--allow-cookies`, and `--dir` for a path. */
    storageState?: string | StorageState;
  };
  /** The browser is the user's to choose, so these have no effect, and a warning says so. */
  export type LaunchOptions = Timeout & {
    headless?: boolean;
    channel?: string;
    executablePath?: string;
    args?: string[];
    chromiumSandbox?: boolean;
    slowMo?: number;
  };

  export type Cookie = {
    name: string;
    value: string;
    domain: string;
    path: string;
    expires: number;
    httpOnly: boolean;
    secure: boolean;
    sameSite: 'Strict' | 'Lax' | 'None';
    partitionKey?: string;
  };
  export type NewCookie = Partial<Cookie> & { name: string; value: string; url?: string };
  export type StorageState = {
    cookies: Cookie[];
    origins: { origin: string; localStorage: { name: string; value: string }[] }[];
  };

  /** The part of a long text to read, in UTF-16 units. */
  export type Range = Timeout & { offset?: number; limit?: number };
  /** A text of `length` units, or part of it. If it is `truncated`, read on from `nextOffset`. */
  export type Excerpt = { text: string; length: number; truncated: boolean; nextOffset: number | null };
  export type Link = { text: string; href: string };
  /** A cell that spans rows or columns is repeated in each. */
  export type Table = { caption: string; headers: string[]; rows: string[][] };
  /** A password's value is `[redacted]`. */
  export type Field = Record<'label' | 'id' | 'name' | 'type' | 'value' | 'error' | 'placeholder', string> &
    Record<'checked' | 'disabled' | 'readOnly' | 'required' | 'visible' | 'invalid', boolean>;
  export type FormState = { fields: Field[]; errors: string[] };
  /** `prompt` tells the model what is wanted. The timeout is five minutes unless given. */
  export type ExtractOptions = Timeout & { prompt?: string };
  /** A value that the schema accepts, the tab's URL, and the Markdown that the model read. */
  export type Extracted<Value> = { value: Value; url: string; text: string };

  /** tabwarden's own ways to read a document or an element. None needs `--allow-eval`. */
  export interface Extraction {
    /** An outline of what is visible. Each interactive element has a ref, for `page.getByRef`. */
    snapshot(options?: Range & { interactive?: boolean; changes?: boolean }): Promise<Excerpt>;
    /** The visible text. */
    text(options?: Range): Promise<Excerpt>;
    markdown(options?: Range): Promise<Excerpt>;
    /** Has the user's model fill in a JSON Schema from the content. It needs `--allow-model`. */
    extract<Value = unknown>(schema: object, options?: ExtractOptions): Promise<Extracted<Value>>;
    /** Every link, with its absolute URL. */
    links(options?: Timeout): Promise<Link[]>;
    tables(options?: Timeout): Promise<Table[]>;
    formState(options?: Timeout & { includeHidden?: boolean }): Promise<FormState>;
  }

  export interface Finder extends Extraction {
    locator(selector: string | Locator, options?: FilterOptions): Locator;
    frameLocator(selector: string): FrameLocator;
    getByRole(role: string, options?: RoleOptions): Locator;
    getByText(text: TextMatch, options?: Exact): Locator;
    getByLabel(text: TextMatch, options?: Exact): Locator;
    getByPlaceholder(text: TextMatch, options?: Exact): Locator;
    getByAltText(text: TextMatch, options?: Exact): Locator;
    getByTitle(text: TextMatch, options?: Exact): Locator;
    getByTestId(testId: TextMatch): Locator;
    ariaSnapshot(options?: Timeout): Promise<string>;
  }

  /** What can be done to one element. */
  export interface ElementActions {
    click(options?: ClickOptions): Promise<void>;
    dblclick(options?: ClickOptions): Promise<void>;
    hover(options?: HoverOptions): Promise<void>;
    check(options?: CheckOptions): Promise<void>;
    uncheck(options?: CheckOptions): Promise<void>;
    setChecked(checked: boolean, options?: CheckOptions): Promise<void>;
    fill(value: string, options?: ForceOptions): Promise<void>;
    type(text: string, options?: KeyOptions): Promise<void>;
    press(key: string, options?: KeyOptions): Promise<void>;
    selectOption(values: Choices, options?: ForceOptions): Promise<string[]>;
    /** A path needs `--dir`. */
    setInputFiles(files: Files, options?: InputOptions): Promise<void>;
    focus(options?: Timeout): Promise<void>;
    /** Needs `--allow-eval`. */
    dispatchEvent(type: string, eventInit?: object, options?: Timeout): Promise<void>;
    innerText(options?: Timeout): Promise<string>;
    innerHTML(options?: Timeout): Promise<string>;
    textContent(options?: Timeout): Promise<string | null>;
    inputValue(options?: Timeout): Promise<string>;
    getAttribute(name: string, options?: Timeout): Promise<string | null>;
    isVisible(options?: Timeout): Promise<boolean>;
    isHidden(options?: Timeout): Promise<boolean>;
    isEnabled(options?: Timeout): Promise<boolean>;
    isDisabled(options?: Timeout): Promise<boolean>;
    isEditable(options?: Timeout): Promise<boolean>;
    isChecked(options?: Timeout): Promise<boolean>;
  }

  export interface SingleElement extends ElementActions {
    selectText(options?: Timeout): Promise<void>;
    scrollIntoViewIfNeeded(options?: Timeout): Promise<void>;
    boundingBox(options?: Timeout): Promise<(Point & Size) | null>;
    screenshot(options?: ScreenshotOptions): Promise<Bytes>;
    /** Needs `--allow-eval`. */
    evaluate<R, A>(code: PageFunction<[Unchecked, Unboxed<A>], R>, arg?: A, options?: Timeout): Promise<R>;
  }

  export interface Locator extends Finder, SingleElement {
    filter(options?: FilterOptions): Locator;
    visible(): Locator;
    and(other: Locator): Locator;
    or(other: Locator): Locator;
    first(): Locator;
    last(): Locator;
    nth(index: number): Locator;
    describe(description: string): Locator;
    description(): string | null;
    contentFrame(): FrameLocator;
    page(): Page;
    count(): Promise<number>;
    all(): Promise<Locator[]>;
    allInnerTexts(): Promise<string[]>;
    allTextContents(): Promise<string[]>;
    elementHandle(options?: Timeout): Promise<ElementHandle>;
    elementHandles(): Promise<ElementHandle[]>;
    waitFor(options?: WaitOptions): Promise<void>;
    clear(options?: ForceOptions): Promise<void>;
    pressSequentially(text: string, options?: KeyOptions): Promise<void>;
    blur(options?: Timeout): Promise<void>;
    dragTo(target: Locator, options?: DragOptions): Promise<void>;
    /** Needs `--allow-eval`. */
    evaluateAll<R, A>(code: PageFunction<[Unchecked[], Unboxed<A>], R>, arg?: A): Promise<R>;
  }

  export interface FrameLocator extends Finder {
    owner(): Locator;
    first(): FrameLocator;
    last(): FrameLocator;
    nth(index: number): FrameLocator;
  }

  export interface HandleFinder {
    $(selector: string, options?: Strict): Promise<ElementHandle | null>;
    $$(selector: string): Promise<ElementHandle[]>;
    /** Needs `--allow-eval`. */
    $eval<R, A>(selector: string, code: PageFunction<[Unchecked, Unboxed<A>], R>, arg?: A): Promise<R>;
    /** Needs `--allow-eval`. */
    $$eval<R, A>(selector: string, code: PageFunction<[Unchecked[], Unboxed<A>], R>, arg?: A): Promise<R>;
    waitForSelector(selector: string, options?: PresenceOptions): Promise<ElementHandle>;
    waitForSelector(selector: string, options?: WaitOptions & Strict): Promise<ElementHandle | null>;
  }

  /** One element, for as long as it is in its document. */
  export interface ElementHandle extends SingleElement, HandleFinder {
    /** Needs `--allow-eval`. */
    getProperty(name: string): Promise<JSHandle>;
    waitForElementState(
      state: 'visible' | 'hidden' | 'enabled' | 'disabled' | 'editable',
      options?: Timeout,
    ): Promise<void>;
    contentFrame(): Promise<Frame | null>;
    asElement(): ElementHandle;
    dispose(): Promise<void>;
  }

  /** A copy of a value of the page's. */
  export type JSHandle<Value = Unchecked> = { jsonValue(): Promise<Value>; dispose(): Promise<void> };

  type ShortForm<Member> = Member extends (...args: infer Args) => infer Result
    ? (selector: string, ...args: { [I in keyof Args]: WithStrict<Args[I]> }) => Result
    : never;
  type WithStrict<Arg> = 'timeout' extends keyof NonNullable<Arg> ? Arg & Strict : Arg;
  /** `page.click(selector)` and its kin, which take the first match unless `strict`. */
  export type ShortForms = { [Name in keyof ElementActions]: ShortForm<ElementActions[Name]> };

  /** What pages and frames share. */
  export interface Scope extends Finder, HandleFinder, ShortForms {
    url(): string;
    title(): Promise<string>;
    content(): Promise<string>;
    goto(url: string, options?: LoadOptions & { referer?: string }): Promise<Response | null>;
    dragAndDrop(source: string, target: string, options?: DragOptions & Strict): Promise<void>;
    waitForLoadState(state?: LoadState, options?: Timeout): Promise<void>;
    waitForURL(url: UrlMatch, options?: LoadOptions): Promise<void>;
    waitForNavigation(options?: LoadOptions & { url?: UrlMatch }): Promise<Response | null>;
    waitForTimeout(milliseconds: number): Promise<void>;
    /** Needs `--allow-eval`. */
    evaluate<R, A>(code: PageFunction<[Unboxed<A>], R>, arg?: A): Promise<R>;
    /** Needs `--allow-eval`. */
    waitForFunction<R, A>(
      code: PageFunction<[Unboxed<A>], R>,
      arg?: A,
      options?: Timeout & { polling?: number | 'raf' },
    ): Promise<JSHandle<R>>;
    /** Needs `--allow-eval`. */
    setContent(html: string, options?: LoadOptions): Promise<void>;
    /** Needs `--allow-eval`. */
    addScriptTag(options: TagOptions & { type?: string }): Promise<void>;
    /** Needs `--allow-eval`. */
    addStyleTag(options: TagOptions): Promise<void>;
  }
  export type TagOptions = { url?: string; path?: string; content?: string };

  export interface Frame extends Scope {
    name(): string;
    page(): Page;
    parentFrame(): Frame | null;
    childFrames(): Frame[];
    isDetached(): boolean;
  }

  export type Predicate<Value> = (value: Value) => boolean | Promise<boolean>;
  export type EventOptions<Value> = Predicate<Value> | (Timeout & { predicate?: Predicate<Value> });
  export interface Emitter<Events> {
    on<Name extends keyof Events>(event: Name, listener: (value: Events[Name]) => unknown): this;
    once<Name extends keyof Events>(event: Name, listener: (value: Events[Name]) => unknown): this;
    off<Name extends keyof Events>(event: Name, listener: (value: Events[Name]) => unknown): this;
    addListener<Name extends keyof Events>(event: Name, listener: (value: Events[Name]) => unknown): this;
    prependListener<Name extends keyof Events>(event: Name, listener: (value: Events[Name]) => unknown): this;
    removeListener<Name extends keyof Events>(event: Name, listener: (value: Events[Name]) => unknown): this;
    removeAllListeners(event?: keyof Events): this;
  }

  /** What pages and contexts share. */
  export interface Configurable<Events> extends Emitter<Events> {
    readonly request: APIRequestContext;
    waitForEvent<Name extends keyof Events>(event: Name, options?: EventOptions<Events[Name]>): Promise<Events[Name]>;
    setDefaultTimeout(milliseconds: number): void;
    setDefaultNavigationTimeout(milliseconds: number): void;
    /** Needs `--allow-eval`. */
    addInitScript<Arg>(script: InitScript<Arg>, arg?: Arg): Promise<void>;
    route(url: UrlMatch, handler: RouteHandler, options?: { times?: number }): Promise<void>;
    unroute(url: UrlMatch, handler?: RouteHandler): Promise<void>;
    unrouteAll(options?: { behavior?: 'wait' | 'ignoreErrors' | 'default' }): Promise<void>;
    close(options?: CloseOptions): Promise<void>;
    isClosed(): boolean;
  }

  /** Events that a page and its context both report. */
  export type SharedEvents = Record<'request' | 'requestfinished' | 'requestfailed', Request> & {
    response: Response;
    console: ConsoleMessage;
    dialog: Dialog;
    download: Download;
    framenavigated: Frame;
  };
  export type PageEvents = SharedEvents &
    Record<'close' | 'crash' | 'domcontentloaded' | 'load' | 'popup', Page> & {
      filechooser: FileChooser;
      pageerror: Error;
    };
  export type ContextEvents = SharedEvents & { close: BrowserContext; page: Page; weberror: WebError };
  export type BrowserEvents = { disconnected: Browser };

  export interface Page extends Scope, Configurable<PageEvents> {
    readonly keyboard: Keyboard;
    readonly mouse: Mouse;
    /** The element that a snapshot gave this ref, such as `e12`. */
    getByRef(ref: string): Locator;
    context(): BrowserContext;
    opener(): Promise<Page | null>;
    mainFrame(): Frame;
    frames(): Frame[];
    frame(nameOrOptions: string | { name?: string; url?: UrlMatch }): Frame | null;
    goBack(options?: LoadOptions): Promise<Response | null>;
    goForward(options?: LoadOptions): Promise<Response | null>;
    reload(options?: LoadOptions): Promise<Response | null>;
    bringToFront(): Promise<void>;
    viewportSize(): Size;
    setViewportSize(size: Size): Promise<void>;
    screenshot(options?: ScreenshotOptions): Promise<Bytes>;
    pdf(options?: PdfOptions): Promise<Bytes>;
    waitForRequest(match: TextMatch | Predicate<Request>, options?: Timeout): Promise<Request>;
    waitForResponse(match: TextMatch | Predicate<Response>, options?: Timeout): Promise<Response>;
  }

  export interface Keyboard {
    down(key: string): Promise<void>;
    up(key: string): Promise<void>;
    press(key: string, options?: { delay?: number }): Promise<void>;
    type(text: string, options?: { delay?: number }): Promise<void>;
    insertText(text: string): Promise<void>;
  }

  export interface Mouse {
    move(x: number, y: number, options?: { steps?: number }): Promise<void>;
    down(options?: ButtonOptions): Promise<void>;
    up(options?: ButtonOptions): Promise<void>;
    click(x: number, y: number, options?: ButtonOptions & { delay?: number }): Promise<void>;
    dblclick(x: number, y: number, options?: ButtonOptions & { delay?: number }): Promise<void>;
    wheel(deltaX: number, deltaY: number): Promise<void>;
  }

  export interface BrowserContext extends Configurable<ContextEvents> {
    browser(): Browser;
    newPage(): Promise<Page>;
    pages(): Page[];
    grantPermissions(permissions: readonly string[], options?: { origin?: string }): Promise<void>;
    clearPermissions(): Promise<void>;
    /** Needs `--allow-cookies`, as do the three below. */
    cookies(urls?: string | readonly string[]): Promise<Cookie[]>;
    addCookies(cookies: readonly NewCookie[]): Promise<void>;
    clearCookies(filter?: { name?: TextMatch; domain?: TextMatch; path?: TextMatch }): Promise<void>;
    storageState(options?: { path?: string }): Promise<StorageState>;
  }

  export interface Browser extends Emitter<BrowserEvents> {
    newContext(options?: ContextOptions): Promise<BrowserContext>;
    newPage(options?: ContextOptions): Promise<Page>;
    contexts(): BrowserContext[];
    browserType(): BrowserType;
    isConnected(): boolean;
    close(options?: CloseOptions): Promise<void>;
  }
  export type BrowserType = { name(): string; launch(options?: LaunchOptions): Promise<Browser> };

  /** `Cookie`, `Set-Cookie` and `Authorization` are left out without `--allow-cookies`. */
  export interface Message {
    url(): string;
    headers(): Headers;
    allHeaders(): Promise<Headers>;
    headersArray(): Promise<{ name: string; value: string }[]>;
    headerValue(name: string): Promise<string | null>;
    frame(): Frame;
  }

  export interface Request extends Message {
    method(): string;
    resourceType(): string;
    isNavigationRequest(): boolean;
    postData(): string | null;
    postDataBuffer(): Bytes | null;
    postDataJSON(): Unchecked;
    redirectedFrom(): Request | null;
    redirectedTo(): Request | null;
    response(): Promise<Response | null>;
    failure(): { errorText: string } | null;
  }

  export interface Answer {
    status(): number;
    statusText(): string;
    ok(): boolean;
    body(): Promise<Bytes>;
    text(): Promise<string>;
    json(): Promise<Unchecked>;
  }

  export interface Response extends Message, Answer {
    request(): Request;
    headerValues(name: string): Promise<string[]>;
    finished(): Promise<Error | null>;
  }

  export interface APIResponse extends Answer {
    url(): string;
    headers(): Headers;
    headersArray(): { name: string; value: string }[];
    dispose(): Promise<void>;
  }

  export type Fields<Extra = never> = Record<string, string | number | boolean | Extra>;
  export type FetchOptions = Timeout & {
    method?: string;
    headers?: Headers;
    params?: Fields | SearchParams | string;
    data?: unknown;
    form?: Fields;
    multipart?: Fields<FilePayload>;
    maxRedirects?: number;
    failOnStatusCode?: boolean;
  };
  export type Method = 'get' | 'post' | 'put' | 'patch' | 'delete' | 'head';
  /** Sends requests with a context's cookies. Needs `--allow` at every hop. */
  export interface APIRequestContext
    extends Record<Method, (url: string, options?: FetchOptions) => Promise<APIResponse>> {
    fetch(target: string | Request, options?: FetchOptions): Promise<APIResponse>;
    storageState(options?: { path?: string }): Promise<StorageState>;
    dispose(): Promise<void>;
  }

  export type RouteHandler = (route: Route, request: Request) => unknown;
  export type Overrides = { url?: string; method?: string; headers?: Headers; postData?: unknown };
  export type FulfillOptions = {
    status?: number;
    headers?: Headers;
    contentType?: string;
    body?: string | Uint8Array;
    json?: unknown;
    path?: string;
    response?: APIResponse;
  };
  export interface Route {
    request(): Request;
    abort(errorCode?: string): Promise<void>;
    continue(overrides?: Overrides): Promise<void>;
    fallback(overrides?: Overrides): Promise<void>;
    fetch(options?: Overrides & Timeout & { maxRedirects?: number }): Promise<APIResponse>;
    /** Needs `--allow-eval`. */
    fulfill(options?: FulfillOptions): Promise<void>;
  }

  export interface Dialog {
    type(): string;
    message(): string;
    defaultValue(): string;
    page(): Page;
    accept(promptText?: string): Promise<void>;
    dismiss(): Promise<void>;
  }

  export interface Download {
    url(): string;
    suggestedFilename(): string;
    page(): Page;
    failure(): Promise<string | null>;
    /** The content, with no file written. */
    body(): Promise<Bytes>;
    createReadStream(): Promise<AsyncIterable<Bytes>>;
    /** Needs `--out`. */
    saveAs(path: string): Promise<void>;
    /** Saves it in the `--out` folder, under a safe form of its own name. */
    path(): Promise<string>;
  }

  export interface FileChooser {
    isMultiple(): boolean;
    element(): ElementHandle;
    page(): Page;
    setFiles(files: Files, options?: InputOptions): Promise<void>;
  }

  export type ConsoleMessage = { type(): string; text(): string; page(): Page };
  export type WebError = { error(): Error; page(): Page };
}

declare module 'playwright' {
  export * from 'tabwarden';
}

declare module 'playwright-core' {
  export * from 'tabwarden';
}
