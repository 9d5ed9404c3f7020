import { HOLE } from '../../text/span';
import { NOW } from './program';
import { textsOf } from './translation';
import { elementOf, isList } from './types';
export function standInOf(kind, text, predicate) {
  return { kind, text, says: `\`${text}\` ${predicate}` };
}
export function cutOf(label, why) {
  const name = label === 'a subquery' ? label : `\`${label}\``;
  return {
    kind: 'cut',
    text: label,
    says: `the rows of ${name} are given as an input${why ? `, since ${why}` : ''}`,
  };
}
/** It must serve as a column's heading. */
const LONGEST_EXCERPT = 60;
/** Some SQL on one line, fit to stand between backticks. */
export function excerpt(sql, { start, end }) {
  const characters = Array.from(
    sql
      .slice(start, end)
      .replaceAll(HOLE, '{{ … }}')
      .replaceAll('`', '')
      .replaceAll(/[\s\p{Cc}]+/gu, ' ')
      .trim(),
  );
  if (characters.length === 0) return '…';
  return characters.length > LONGEST_EXCERPT
    ? `${characters.slice(0, LONGEST_EXCERPT - 1).join('')}…`
    : characters.join('');
}
/** Equal for equal operands, seldom equal otherwise, and NULL where all of them are. */
export function madeUp(operands, type) {
  const [first, second] = operands;
  if (first?.type === type && !second) return first;
  const texts = textsOf(operands);
  // MD5, unlike `hash`, is the same in every version of DuckDB.
  const number = first
    ? `CAST('0x' || md5(row(${texts.join(', ')})::VARCHAR)[1:3] AS INTEGER)`
    : '1';
  const value = {
    BIGINT: number,
    DOUBLE: number,
    VARCHAR: number,
    BOOLEAN: 'TRUE',
    DATE: `TIMESTAMP '${NOW}' - to_days(${number})`,
    TIMESTAMP: `TIMESTAMP '${NOW}' - to_hours(${number})`,
    TIME: `TIME '00:00:00' + to_seconds(${number})`,
    INTERVAL: `to_days(${number})`,
  }[isList(type) ? elementOf(type) : type];
  const present = texts.map((text) => `${text} IS NOT NULL`).join(' OR ') || 'TRUE';
  return {
    text: `CAST(CASE WHEN ${present} THEN ${isList(type) ? `[${value}]` : value} END AS ${type})`,
    type,
  };
}
