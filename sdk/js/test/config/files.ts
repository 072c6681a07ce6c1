// Which files a project's `testDir`, `testMatch` and `testIgnore` choose.

import { list, string } from '../../api/arguments.ts';
import { invalid } from '../../api/errors.ts';
import { path } from '../../runtime/node/path.ts';

type Patterns = string | RegExp | (string | RegExp)[];
export type Choice = { testDir?: string; testMatch?: Patterns; testIgnore?: Patterns };

const SPECS = '*.{spec,test}.?(c|m)[jt]s';
const TOKEN = /\*\*\/|\*\*$|[?*+@!]\(|\[[^\]]+\]|\\?./gsu;
const WILDCARDS: Record<string, string> = { '**/': '(?:.*/)?', '**': '.*', '*': '[^/]*', '?': '[^/]' };
/** What each kind of group ends with, in the glob and in its regular expression, and what parts its choices. */
const GROUPS: Record<string, { end: string; close: string; separator: string }> = {
  '{': { end: '}', close: ')', separator: ',' },
  '@(': { end: ')', close: ')', separator: '|' },
  '?(': { end: ')', close: ')?', separator: '|' },
  '*(': { end: ')', close: ')*', separator: '|' },
  '+(': { end: ')', close: ')+', separator: '|' },
};

/** A glob matches the end of a path, from any of its slashes on, in any letter case. */
function fromGlob(glob: string): RegExp {
  const open: (typeof GROUPS)[string][] = [];
  const source = glob.replace(TOKEN, (token) => {
    if (token === '!(') throw invalid(`tabwarden does not offer !(…) in the glob ${glob}: use testIgnore`);
    if (token === open.at(-1)?.end) return open.pop()?.close ?? '';
    if (token === open.at(-1)?.separator) return '|';
    if (token in GROUPS) {
      open.push(GROUPS[token]);
      return '(?:';
    }
    if (/^\[.+\]$/.test(token)) return token.replace(/^\[!/, '[^');
    return WILDCARDS[token] ?? token.replace(/^\\/, '').replace(/[\^$.*+?()[\]{}|\\]/, '\\$&');
  });
  if (open.length > 0) throw invalid(`the glob ${glob} lacks a closing bracket`);
  return new RegExp(`(?:^|/)${source}$`, 'i');
}

function matcher(patterns: Patterns, name: string): (file: string) => boolean {
  const expressions = list(patterns).map((each) => (each instanceof RegExp ? each : fromGlob(string(each, name))));
  return (file) => expressions.some((expression) => file.search(expression) >= 0);
}

/** Those of `files` that are chosen. `folder` is the config file's, with a last slash. */
export function choose(files: string[], folder: string, { testDir = '.', testMatch, testIgnore }: Choice): string[] {
  const root = path.join(path.resolve(folder, string(testDir, 'testDir')), '/');
  if (!root.startsWith(folder)) throw invalid(`testDir lies outside the config file's folder: ${testDir}`);
  const [isWanted, isIgnored] = [matcher(testMatch ?? SPECS, 'testMatch'), matcher(testIgnore ?? [], 'testIgnore')];
  return files.filter((file) => file.startsWith(root) && isWanted(file) && !isIgnored(file));
}
