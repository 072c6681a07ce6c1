// The median times as an SVG chart: a group of bars for each flow, all on one scale.
import { LABELS, peersIn } from './peers.mjs';
import { medianTime } from './statistics.mjs';

const COLOURS = { tabwarden: '#0b7a75', playwright: '#d9822b', puppeteer: '#7b6fb5', floor: '#b4bac2' };
const WIDTH = 860;
const BARS_LEFT = 320;
const BARS_WIDTH = 470;
const BARS_TOP = 72;
const BAR = 13;
const GAP = 14;

export function chart(results) {
  const names = peersIn(results);
  const times = results.flatMap(({ peers }) => names.map((name) => medianTime(peers[name])));
  const scale = BARS_WIDTH / Math.max(...times.filter(Number.isFinite));
  const groupHeight = names.length * BAR + GAP;
  const height = BARS_TOP + results.length * groupHeight;
  const legend = names.flatMap((name, index) => [
    box(BARS_LEFT + index * 110, 42, 11, name),
    text(BARS_LEFT + index * 110 + 16, 52, LABELS[name]),
  ]);
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" font-family="sans-serif" font-size="12">`,
    '<title>Whole-process time of each flow under each tool</title>',
    `<rect width="${WIDTH}" height="${height}" fill="white"/>`,
    text(BARS_LEFT, 26, 'Whole-process milliseconds (shorter is better)', 'font-size="15" font-weight="bold"'),
    ...legend,
    ...results.flatMap((result, index) => group(result, names, BARS_TOP + index * groupHeight, scale)),
    '</svg>\n',
  ].join('\n');
}

function group({ flow, peers }, names, top, scale) {
  const bars = names.flatMap((name, index) => {
    const ms = medianTime(peers[name]);
    if (Number.isNaN(ms)) return [];
    const y = top + index * BAR;
    const width = Math.round(ms * scale);
    const label = text(BARS_LEFT + width + 5, y + 10, Math.round(ms).toLocaleString('en'), 'font-size="11"');
    return [box(BARS_LEFT, y, width, name), label];
  });
  return [text(BARS_LEFT - 10, top + (names.length * BAR) / 2 + 3, flow.title, 'text-anchor="end"'), ...bars];
}

const box = (x, y, width, name) =>
  `<rect x="${x}" y="${y}" width="${width}" height="${BAR - 2}" fill="${COLOURS[name]}"/>`;

function text(x, y, content, attributes = '') {
  const escaped = content.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  return `<text x="${x}" y="${y}" ${attributes}>${escaped}</text>`;
}
