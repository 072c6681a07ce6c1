//! Modules mean what they mean in Node.

use serde_json::json;

use crate::support::Run;

#[test]
fn es_modules_have_live_bindings_cycles_and_top_level_await() {
    let flow = "\u{feff}#!/usr/bin/env node
        import { count, bump as add, even, type Shape, Colour } from './lib/index.js';
        import * as all from './lib';
        import anonymous, { slow } from './slow.mjs';
        const before = count;
        add();
        const order = [...globalThis.order];
        const [lazy, again] = await Promise.all([import('./lazy.ts'), import('./lazy.ts')]);
        export default () => ({
          before, count, even: even(10), slow, order, lazy: lazy.default, same: lazy === again,
          names: Object.keys(all).sort(), inner: all.counter.count, anonymous: anonymous(), green: Colour.Green,
        });";
    let even = "import { odd } from './odd.ts'; export const ZERO = 0; export function even(n) { return n === ZERO || odd(n - 1); }
        export function hoisted() { return 'hoisted'; }";
    let odd = "import { even, hoisted, ZERO } from './even.ts'; globalThis.order = [hoisted()];
        export const odd = (n) => n !== ZERO && even(n - 1);";
    let index =
        "export * from './counter.ts'; export * as counter from './counter.ts'; export { even } from './even.ts';
        export interface Shape {} export enum Colour { Red, Green }";
    let slow = "export const slow = await new Promise((done) => setTimeout(done, 1, 'slow')); order.push('slow');
        export default function () { return 'anonymous'; }";
    let value = Run::script(flow)
        .file("lib/index.ts", index)
        .file("lib/counter.ts", "export let count = 0; export const bump = () => count++;")
        .file("lib/even.ts", even)
        .file("lib/odd.ts", odd)
        .file("slow.mjs", slow)
        .file("lazy.ts", "order.push('lazy'); export default await Promise.resolve('lazy');")
        .finish()
        .value();
    let expected = json!({
        "before": 0, "count": 1, "even": true, "slow": "slow", "order": ["hoisted", "slow"], "lazy": "lazy", "same": true,
        "names": ["Colour", "bump", "count", "counter", "even"], "inner": 1, "anonymous": "anonymous", "green": 1,
    });
    assert_eq!(value, expected);
}

#[test]
fn packages_may_be_commonjs_and_hold_json() {
    let old =
        "var data = require('./data'); exports.size = data.size; exports.sloppy = (function () { return !!this; })();
        try { require('optional'); } catch (error) { exports.missing = error.code; }
        exports.base = require('path').basename('/a/b');";
    let value = Run::script(
        "import old, { size } from 'old'; import { kind } from '@scope/new'; export default () => [old, size, kind];",
    )
    .file("node_modules/old/package.json", r#"{ "main": "lib/main" }"#)
    .file("node_modules/old/lib/main.js", old)
    .file("node_modules/old/lib/data.json", r#"{ "size": 3 }"#)
    .file("node_modules/@scope/new/package.json", r#"{ "exports": { "require": "./a.cjs", "import": "./a.mjs" } }"#)
    .file("node_modules/@scope/new/a.mjs", "export const kind = 'es';")
    .finish()
    .value();
    assert_eq!(value, json!([{ "size": 3, "sloppy": true, "missing": "MODULE_NOT_FOUND", "base": "b" }, 3, "es"]));
}

#[test]
fn a_script_may_be_commonjs_or_have_no_default_export() {
    let flow = "const { join } = require('node:path'); module.exports = ({ input }) => join(input, 'b');";
    assert_eq!(Run::path("flow.js").file("flow.js", flow).input("a").finish().value(), json!("a/b"));
    let finished = Run::script("setTimeout(() => console.log('late'), 5); setInterval(() => {}, 1).unref();").finish();
    assert_eq!(finished.assert_stderr("late").value(), json!(null));
}

#[test]
fn a_function_keeps_a_text_that_a_page_can_evaluate() {
    let flow = "const f = async (n: number) => { const a = [n].map((x) => Math.abs(x)); a.push(2); return n > 0 ? import('/x.js') : a; };
        export default () => String(f);";
    let text = Run::script(flow).finish().value();
    let text = text.as_str().unwrap();
    assert!(text.contains("import(\"/x.js\")") && !text.contains("$tw") && !text.contains("number"), "{text}");
}

#[test]
fn slashes_and_brackets_in_literals_are_not_taken_for_nesting() {
    let many = "(".repeat(5000);
    let flow = format!(
        "let a = 8, n = 0; // {many}
        if (a) /[(/'\"`]/.test('(') && n++;
        /* {many} */ const b = (a) / 2 / a++ / 1, c = `{many}${{`${{a!/3}}`}}`, d = '{many}\\'';
        while (a-->7) n++;
        const table = {{ {} }};
        export default () => [n, b, c.length, d.length, Object.keys(table).length];",
        (0..20_000).map(|key| format!("k{key}: {key},")).collect::<String>(),
    );
    assert_eq!(Run::script(&flow).finish().value(), json!([3, 0.5, 5001, 5001, 20_000]));
}

#[test]
fn a_script_knows_where_it_is() {
    let flow = "import { readFile } from 'fs/promises'; import { fileURLToPath } from 'url';
        export default async () => [
          await readFile(new URL('data.txt', import.meta.url), 'utf8'),
          await readFile(`${import.meta.dirname}/data.txt`, 'utf8'),
          process.argv[1] === fileURLToPath(import.meta.url),
        ];";
    let run = Run::path("a #1/flow.js").file("a #1/flow.js", flow).file("a #1/data.txt", "here").args(["--dir", "."]);
    assert_eq!(run.finish().value(), json!(["here", "here", true]));
}
