// Dates and times as en-US writes them, in UTC.

import { names } from './refusal.ts';

export type Parts = Pick<
  Intl.DateTimeFormatOptions,
  'weekday' | 'year' | 'month' | 'day' | 'hour' | 'minute' | 'second' | 'hour12'
>;

export const DAY: Parts = { year: 'numeric', month: 'numeric', day: 'numeric' };
export const TIME: Parts = { hour: 'numeric', minute: 'numeric', second: 'numeric' };

const MONTHS = names('January February March April May June July August September October November December');
const WEEKDAYS = names('Sunday Monday Tuesday Wednesday Thursday Friday Saturday');

const two = (number: number) => String(number % 100).padStart(2, '0');
const figure = (number: number, style?: string) => style && (style === '2-digit' ? two(number) : String(number));
const word = (name: string, style?: string) => style && name.slice(0, { short: 3, narrow: 1 }[style]);
const joined = (parts: (string | undefined)[], separator: string) => parts.filter(Boolean).join(separator);
const isNamed = (month: Parts['month']) => month === 'long' || month === 'short' || month === 'narrow';

/** Whether `parts` has no gap, such as a year and a day with no month, which has a form of its own. */
export function isUsual({ weekday, year, month, day, hour, minute, second }: Parts): boolean {
  const isWholeDay = Boolean(month && day);
  const hasDay = Boolean(weekday ?? year ?? month ?? day);
  const needsWholeDay = (year && day) || (weekday && (year ?? month ?? day)) || (hour && hasDay);
  return (isWholeDay || !needsWholeDay) && !(minute && !hour) && !(second && !minute);
}

function dayOf(date: Date, parts: Parts): string {
  const [year, day] = [figure(date.getFullYear(), parts.year), figure(date.getDate(), parts.day)];
  const text = isNamed(parts.month)
    ? joined([joined([word(MONTHS[date.getMonth()], parts.month), day], ' '), year], day ? ', ' : ' ')
    : joined([figure(date.getMonth() + 1, parts.month), day, year], '/');
  return joined([word(WEEKDAYS[date.getDay()], parts.weekday), text], ', ');
}

function timeOf(date: Date, { hour, minute, second, hour12 = true }: Parts): string {
  if (!hour) return '';
  const hours = hour12 ? figure(date.getHours() % 12 || 12, hour) : two(date.getHours() || 24);
  const clock = joined([hours, minute && two(date.getMinutes()), second && two(date.getSeconds())], ':');
  return hour12 ? `${clock} ${date.getHours() < 12 ? 'AM' : 'PM'}` : clock;
}

export function writeDate(date: Date, parts: Parts): string {
  if (Number.isNaN(date.getTime())) return 'Invalid Date';
  return joined([dayOf(date, parts), timeOf(date, parts)], parts.month === 'long' ? ' at ' : ', ');
}
