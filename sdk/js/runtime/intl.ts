// English numbers, dates and sorting. QuickJS has no locale data, and would ignore every locale and option.

import { DAY, isUsual, type Parts, TIME, writeDate } from './dates.ts';

type Locales = string | string[] | undefined;

function refuse(what: string): never {
  throw new RangeError(`${what} is not offered: the sandbox has en-US numbers, dates and sorting only`);
}

function check(locales: Locales, unknown: object | undefined, offered = /^(default|en|en-US)$/i): void {
  const [locale] = [locales ?? []].flat();
  if (locale !== undefined && !offered.test(locale)) refuse(`the locale ${locale}`);
  for (const [name, value] of Object.entries(unknown ?? {})) {
    if (value !== undefined) refuse(`the option ${name}`);
  }
}

const CURRENCIES: Record<string, string> = { USD: '$', EUR: '€', GBP: '£' };

function NumberFormat(locales?: Locales, options: Intl.NumberFormatOptions = {}) {
  const { style, currency = '', useGrouping = true, minimumFractionDigits, maximumFractionDigits, ...rest } = options;
  check(locales, rest);
  if (style === 'unit') refuse('the style unit');
  const prefix = style === 'currency' ? (CURRENCIES[currency] ?? refuse(`the currency ${currency}`)) : '';
  const [suffix, scale] = style === 'percent' ? ['%', 2] : ['', 0];
  const fewest = minimumFractionDigits ?? Math.min(prefix ? 2 : 0, maximumFractionDigits ?? 2);
  const most = maximumFractionDigits ?? Math.max(fewest, prefix ? 2 : suffix ? 0 : 3);
  const format = (given: number): string => {
    const value = Number(given);
    const sign = value < 0 || Object.is(value, -0) ? '-' : '';
    if (!Number.isFinite(value)) return sign + prefix + (Number.isNaN(value) ? 'NaN' : '∞') + suffix;
    // Rounds the shortest decimal form, half away from zero, as ICU does.
    const [mantissa, exponent] = Math.abs(value).toExponential().split('e');
    const figures = mantissa.replace('.', '');
    const kept = Number(exponent) + scale + most + 1;
    const rounded = BigInt(figures.padEnd(kept, '0').slice(0, Math.max(kept, 0))) + (figures[kept] >= '5' ? 1n : 0n);
    const digits = String(rounded).padStart(most + 1, '0');
    const whole = digits.slice(0, digits.length - most);
    const fraction = digits.slice(whole.length).replace(/0+$/, '').padEnd(fewest, '0');
    const grouped = useGrouping ? whole.replace(/\B(?=(\d{3})+$)/g, ',') : whole;
    return sign + prefix + grouped + (fraction && `.${fraction}`) + suffix;
  };
  return { format };
}

/** ASCII's other characters, in Unicode's sorting order. They come before digits, and those before letters. */
const PUNCTUATION = '\t\n\r _-,;:!?.\'"()[]{}@*/\\&#%`^+<=>|~$';

function Collator(locales?: Locales, options: Intl.CollatorOptions = {}) {
  const { numeric = false, sensitivity = 'variant', ...rest } = options;
  check(locales, rest, /^en\b/i);
  const rank = (sign: string) =>
    String.fromCharCode(PUNCTUATION.includes(sign) ? PUNCTUATION.indexOf(sign) : sign.charCodeAt(0));
  const keys = (given: string): string[] => {
    const text = String(given)
      .normalize('NFD')
      .replace(/\d+/g, (digits) => (numeric ? digits.padStart(32, '0') : digits));
    const bare = text.replace(/\p{M}/gu, '');
    const accents = text.replace(/\P{M}/gu, ' ');
    const capitals = bare.replace(/./gsu, (letter) => (letter === letter.toLowerCase() ? '0' : '1'));
    const finer = { base: [], accent: [accents], case: [capitals], variant: [accents, capitals] }[sensitivity];
    return [bare.toLowerCase().replace(/[^a-z\d]/g, rank), ...finer];
  };
  const compare = (a: string, b: string): number => {
    const [left, right] = [keys(a), keys(b)];
    const level = left.findIndex((key, index) => key !== right[index]);
    return level < 0 ? 0 : left[level] < right[level] ? -1 : 1;
  };
  return { compare };
}

/** The method writes all the `usual` parts unless it is asked for some of them. */
function dateMethod(usual: Parts) {
  return function (this: Date, locales?: Locales, options: Intl.DateTimeFormatOptions = {}): string {
    const { weekday, year, month, day, hour, minute, second, hour12, timeZone = 'UTC', ...rest } = options;
    check(locales, rest);
    if (timeZone !== 'UTC') refuse(`the time zone ${timeZone}`);
    const asked: Parts = { weekday, year, month, day, hour, minute, second, hour12 };
    const isChosen = Object.keys(usual).some((part) => asked[part as keyof Parts]) || (usual.day && weekday);
    const parts = isChosen ? asked : { ...asked, ...usual };
    if (!isUsual(parts)) refuse('that choice of the parts of a date');
    return writeDate(this, parts);
  };
}

/** Replaces QuickJS's locale methods, and gives the global `Intl`. */
export function installIntl(): object {
  Object.assign(Date.prototype, {
    toLocaleDateString: dateMethod(DAY),
    toLocaleTimeString: dateMethod(TIME),
    toLocaleString: dateMethod({ ...DAY, ...TIME }),
  });
  Number.prototype.toLocaleString = function (this: number, locales?: Locales, options?: Intl.NumberFormatOptions) {
    return NumberFormat(locales, options).format(this);
  };
  String.prototype.localeCompare = function (
    this: string,
    other: string,
    locales?: Locales,
    options?: Intl.CollatorOptions,
  ) {
    return Collator(locales, options).compare(this, other);
  };
  function DateTimeFormat(): never {
    refuse('Intl.DateTimeFormat');
  }
  return { NumberFormat, Collator, DateTimeFormat };
}
