// Files in granted folders. Each call blocks, so a write that the script does not await is not lost.

import * as files from 'tabwarden:browser/files@0.1.0';
import { Buffer } from '../buffer.ts';
import { BrowserError } from '../errors.ts';
import { now } from '../loop.ts';
import { options } from '../options.ts';
import { names, refuse } from '../refusal.ts';
import { bytesOf, TextDecoder } from '../text.ts';
import { URL } from '../url.ts';
import { fileURLToPath } from './url.ts';

type Path = string | URL;
type Content = string | ArrayBufferView;
type Settings = string | { encoding?: string | null; flag?: string } | null;

function pathOf(path: Path): string {
  if (path instanceof URL) return fileURLToPath(path);
  if (typeof path !== 'string') throw new TypeError('a path must be a string');
  return path;
}

function read(settings: Settings | undefined, flags: string[]): { encoding?: string; flag: string } {
  const {
    encoding,
    flag = flags[0],
    ...rest
  } = typeof settings === 'string' ? { encoding: settings } : (settings ?? {});
  const [unknown] = flags.includes(flag) ? Object.keys(rest) : [`flag: '${flag}'`];
  if (unknown) throw new BrowserError(`the file option ${unknown} is not offered`, 'invalid');
  return { encoding: encoding ?? undefined, flag };
}

function readFileSync(path: Path, settings?: Settings): Buffer | string {
  const { encoding } = read(settings, ['r']);
  const content = Buffer.from(now(files.readFile(pathOf(path))).buffer as ArrayBuffer);
  return encoding ? content.toString(encoding) : content;
}

/** Reads an imported JSON file. */
export function readText(path: string): string {
  return new TextDecoder().decode(now(files.readFile(path)));
}

function writer(flags: string[]) {
  return (path: Path, content: Content, settings?: Settings): void => {
    const { encoding, flag } = read(settings, flags);
    const bytes = typeof content === 'string' ? Buffer.from(content, encoding) : bytesOf(content);
    now(files.writeFile(pathOf(path), bytes, options({ append: flag === 'a' })));
  };
}

const writeFileSync = writer(['w', 'a']);
const appendFileSync = writer(['a', 'w']);

/** Writing a file makes its folders, so there is nothing to do beforehand. */
function mkdirSync(path: Path): void {
  pathOf(path);
}

/** The host's only way to look at a file is to read it. A denial is thrown, since "no" would be a guess. */
function existsSync(path: Path): boolean {
  try {
    readFileSync(path);
    return true;
  } catch (error) {
    if (!(error instanceof BrowserError && error.code === 'file')) throw error;
    return error.message.includes('not a regular file');
  }
}

function promising<Values extends unknown[], Result>(call: (...values: Values) => Result) {
  return async (...values: Values) => call(...values);
}

export const promises = {
  readFile: promising(readFileSync),
  writeFile: promising(writeFileSync),
  appendFile: promising(appendFileSync),
  mkdir: promising(mkdirSync),
};

export const fs = { readFileSync, writeFileSync, appendFileSync, existsSync, mkdirSync, promises };

const UNOFFERED = 'access copyFile cp lstat mkdtemp open readdir rename rm rmdir stat unlink';
const unofferedSync = names(UNOFFERED).map((name) => `${name}Sync`);
refuse(promises, 'fs', UNOFFERED);
refuse(fs, 'fs', `${UNOFFERED} ${unofferedSync.join(' ')} createReadStream createWriteStream`);
refuse(fs, 'the callback form of fs', 'appendFile mkdir readFile writeFile');
