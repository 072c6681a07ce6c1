// `node:path`, for POSIX paths. `resolve` leaves a relative path relative: the host knows the working folder.

const isAbsolute = (path: string) => path.startsWith('/');
const trimEnd = (path: string) => path.replace(/(?<=.)\/+$/, '');

function segments(path: string): string[] {
  const kept: string[] = [];
  for (const part of path.split('/')) {
    if (part === '..' && kept.length > 0 && kept.at(-1) !== '..') kept.pop();
    else if (part !== '' && part !== '.' && !(part === '..' && isAbsolute(path))) kept.push(part);
  }
  return kept;
}

function normalize(path: string): string {
  const normal = (isAbsolute(path) ? '/' : '') + segments(path).join('/') || '.';
  return path.endsWith('/') && normal !== '/' ? `${normal}/` : normal;
}

function join(...parts: string[]): string {
  if (parts.some((part) => typeof part !== 'string')) throw new TypeError('a path must be a string');
  return normalize(parts.filter(Boolean).join('/'));
}

function resolve(...parts: string[]): string {
  return trimEnd(join(...parts.slice(Math.max(parts.findLastIndex(isAbsolute), 0))));
}

function relative(from: string, to: string): string {
  const [start, end] = [segments(from), segments(to)];
  const shared = [...start, null].findIndex((part, index) => part !== end[index]);
  return [...start.slice(shared).fill('..'), ...end.slice(shared)].join('/');
}

function dirname(path: string): string {
  return trimEnd(trimEnd(path).replace(/[^/]*$/, '')) || '.';
}

function basename(path: string, suffix = ''): string {
  const name = trimEnd(path).replace(/.*\//s, '');
  return name !== suffix && name.endsWith(suffix) ? name.slice(0, name.length - suffix.length) : name;
}

function extname(path: string): string {
  const name = basename(path);
  return name.lastIndexOf('.') > 0 && name !== '..' ? name.slice(name.lastIndexOf('.')) : '';
}

function parse(path: string) {
  const [ext, dir] = [extname(path), trimEnd(path).includes('/') ? dirname(path) : ''];
  return { root: isAbsolute(path) ? '/' : '', dir, base: basename(path), ext, name: basename(path, ext) };
}

const posix = {
  sep: '/',
  delimiter: ':',
  isAbsolute,
  normalize,
  join,
  resolve,
  relative,
  dirname,
  basename,
  extname,
  parse,
};

export const path = { ...posix, posix };
