// Reads what a `playwright.config` file exports, and gives the host's `Config`.

import { list, natural, optionalString } from '../../api/arguments.ts';
import { invalid } from '../../api/errors.ts';
import { duration } from '../../api/timeouts.ts';
import { process } from '../../runtime/node/process.ts';
import { URL } from '../../runtime/url.ts';
import { deviceOf, idleOptions, USERS_OPTIONS } from '../built-in.ts';
import type { Layer } from '../fixtures.ts';
import type { Pattern, Project } from '../project.ts';
import { MAX_RETRIES } from '../suite.ts';
import { type Choice, choose } from './files.ts';
import { CONFIG_KEYS, EXPECT_KEYS, idleKeys, PROJECT_KEYS } from './keys.ts';

type Server = { port?: number };
type Given = Choice &
  Partial<Pick<Project, 'name' | 'metadata' | 'use' | 'expect' | 'fullyParallel'>> & {
    default?: boolean;
    dependencies?: string[];
    forbidOnly?: boolean;
    grep?: RegExp | RegExp[];
    grepInvert?: RegExp | RegExp[];
    projects?: Given[];
    retries?: number;
    timeout?: number;
    webServer?: Server | Server[];
    workers?: number | string;
  };

/** The config's code files, the names given to `--project`, and the number of processors. */
export type ConfigRequest = { files: string[]; projects: string[]; processors: number };

/** Later configs add to earlier ones. */
export function defineConfig(...configs: Given[]): Given {
  return configs.reduce((base, added) => {
    const projects = new Map(base.projects?.map((project) => [project.name, project]));
    for (const project of added.projects ?? []) projects.set(project.name, over(projects.get(project.name), project));
    const all = projects.size > 0 ? [...projects.values()] : undefined;
    return { ...over(base, added), expect: { ...base.expect, ...added.expect }, projects: all };
  });
}

function defined<Fields extends object>(fields?: Fields): Fields {
  return Object.fromEntries(Object.entries(fields ?? {}).filter(([, value]) => value !== undefined)) as Fields;
}

function over(base: Given | undefined, added: Given): Given {
  return { ...base, ...defined(added), use: { ...defined(base?.use), ...defined(added.use) } };
}

function browserOf({ use }: Given): unknown {
  return use?.browserName ?? use?.defaultBrowserType ?? 'chromium';
}

function patterns(given: RegExp | RegExp[] | undefined, name: string): Pattern[] {
  return list(given ?? []).map((pattern) => {
    if (!(pattern instanceof RegExp)) throw invalid(`${name}: expected a RegExp`);
    return [pattern.source, pattern.flags];
  });
}

/** The host carries options as JSON, which would silently lose anything else. */
function plain(use: Layer): Layer {
  JSON.stringify(use, function (this: Layer, key, value) {
    const isData = this[key] !== Object(this[key]) || [Object, Array].includes(Object(this[key]).constructor);
    if (!isData) throw invalid(`use: ${key} must be plain data; give anything else to test.use()`);
    return value;
  });
  return use;
}

function absolute(baseURL: unknown): string | null {
  if (!baseURL) return null;
  if (URL.canParse(String(baseURL))) return String(baseURL);
  throw invalid(`use.baseURL: expected an absolute URL, got ${baseURL}`);
}

function workersOf({ workers }: Given, processors: number): number {
  const text = String(workers ?? processors);
  if (!/^[1-9]\d*%?$/.test(text)) throw invalid(`workers: expected a number or a percentage, got ${text}`);
  const count = text.endsWith('%') ? Math.floor((processors * Number.parseInt(text, 10)) / 100) : Number(text);
  return Math.max(1, Math.min(count, processors));
}

function named(projects: Given[], name: string): Given {
  const found = projects.find((project) => project.name?.toLowerCase() === name.toLowerCase());
  if (found) return found;
  throw invalid(`no project is called "${name}"\n  there are: ${projects.map((each) => each.name ?? '').join(', ')}`);
}

/** All the projects that must pass before the last of `path`. */
function prerequisites(projects: Given[], path: Given[]): Given[] {
  const direct = (path[path.length - 1].dependencies ?? []).map((name) => named(projects, name));
  if (direct.some((project) => path.includes(project)))
    throw invalid(`the project "${path[0].name}" waits for a cycle`);
  return [...new Set(direct.flatMap((project) => [...prerequisites(projects, [...path, project]), project]))];
}

function settingsOf(given: Given, use: Layer): Project {
  const { name = '', metadata = {}, expect = {}, fullyParallel } = given;
  duration(expect.timeout ?? 0);
  return {
    name,
    metadata,
    use: plain(Object.fromEntries(Object.entries(use).filter(([option]) => !USERS_OPTIONS.includes(option)))),
    expect: { timeout: expect.timeout, toPass: expect.toPass },
    fullyParallel: Boolean(fullyParallel),
    grep: patterns(given.grep, 'grep'),
    grepInvert: patterns(given.grepInvert, 'grepInvert'),
    env: process.env,
  };
}

export function readConfig(exported: unknown, folder: string, request: ConfigRequest): object {
  if (typeof exported !== 'object' || exported === null) throw invalid('its default export must be an object');
  const config: Given = exported;
  const idle = idleKeys(config, CONFIG_KEYS);
  const own = config.projects ?? [{}];
  const projects = own.map((project) => over(config, project));
  if (new Set(projects.map(({ name }) => name)).size < projects.length) throw invalid('two projects have one name');
  const isNamed = request.projects.length > 0;
  const asked = isNamed
    ? request.projects.map((name) => named(projects, name))
    : projects.filter((project) => project.default !== false);
  const chosen = asked.filter((project) => browserOf(project) === 'chromium');
  const leftOut = asked.filter((project) => !chosen.includes(project));
  const browsers = leftOut.map((project) => project.name ?? browserOf(project)).join(', ');
  if (leftOut.length > 0 && (isNamed || chosen.length === 0)) {
    throw invalid(`tabwarden offers Chromium alone, and so not ${browsers}`);
  }
  const needed = new Set(chosen.flatMap((project) => [...prerequisites(projects, [project]), project]));

  const describe = (project: Given) => {
    const { use = {} } = project;
    const { port } = (project.webServer ?? {}) as Server;
    idle.push(...idleKeys(own[projects.indexOf(project)], PROJECT_KEYS));
    idle.push(
      ...idleKeys(project.expect ?? {}, EXPECT_KEYS, 'expect.'),
      ...idleOptions(use).map((key) => `use.${key}`),
    );
    return {
      name: optionalString(project.name, 'name') ?? '',
      isAuxiliary: !chosen.includes(project),
      prerequisites: prerequisites(projects, [project]).map(({ name }) => String(name)),
      files: choose(request.files, folder, project),
      baseUrl: absolute(use.baseURL || (port && `http://localhost:${port}`)),
      device: deviceOf(use),
      timeoutMs: project.timeout === undefined ? null : natural(Math.ceil(project.timeout), 'timeout'),
      forbidOnly: Boolean(config.forbidOnly),
      retries: natural(project.retries ?? 0, 'retries', MAX_RETRIES),
      settings: settingsOf(project, use),
    };
  };
  const described = [...needed].map(describe);
  const hasServer = [...needed].some(({ webServer }) => list(webServer ?? []).length > 0);
  const warnings = [
    idle.length > 0 && `no effect from ${[...new Set(idle)].join(', ')}`,
    hasServer && 'webServer is never started: start it yourself, and grant its site',
    leftOut.length > 0 && `these projects are left out, since they are not Chromium's: ${browsers}`,
  ];
  return {
    projects: described,
    workers: Math.min(...[config, ...needed].map((each) => workersOf(each, request.processors))),
    warnings: warnings.filter(Boolean),
  };
}
