// The browser that the Node peers start.

export const executablePath = process.env.TABWARDEN_BROWSER;
/** Chromium refuses to start as root with its sandbox on. */
export const sandboxFlags = process.getuid() === 0 ? ['--no-sandbox'] : [];
