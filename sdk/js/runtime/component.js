// The runner's one real module. The build script defines `linked` above it, as main.ts and all that it imports.

import cookies from 'tabwarden:browser/cookies@0.1.0';
import evaluation from 'tabwarden:browser/eval@0.1.0';
import events from 'tabwarden:browser/events@0.1.0';
import files from 'tabwarden:browser/files@0.1.0';
import input from 'tabwarden:browser/input@0.1.0';
import log from 'tabwarden:browser/log@0.1.0';
import model from 'tabwarden:browser/model@0.1.0';
import navigate from 'tabwarden:browser/navigate@0.1.0';
import read from 'tabwarden:browser/read@0.1.0';
import runnerExit from 'tabwarden:browser/runner-exit@0.1.0';
import upload from 'tabwarden:browser/upload@0.1.0';
import util from 'tabwarden:browser/util@0.1.0';

const interfaces = { cookies, eval: evaluation, events, files, input, log, model, navigate, read, upload, util };
interfaces['runner-exit'] = runnerExit;

/** WIT strings are Unicode, and half a surrogate pair in one would trap. */
function wellFormed(value) {
  if (typeof value === 'string') return value.toWellFormed();
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
  if (Array.isArray(value)) return value.map(wellFormed);
  return Object.fromEntries(Object.entries(value).map(wellFormed));
}

const modules = new Map();
for (const [name, functions] of Object.entries(interfaces)) {
  const module = {};
  for (const [key, call] of Object.entries(functions)) module[key] = (...values) => call(...values.map(wellFormed));
  modules.set(`tabwarden:browser/${name}@0.1.0`, module);
}

export const { start, step, test } = linked({ builtIn: (specifier) => modules.get(specifier) }).exports;
