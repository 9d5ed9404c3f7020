import { NULL } from './types';
export function literalOf({ type, value }, manner) {
  switch (type) {
    case 'null':
      return NULL;
    case 'boolean':
      return { text: value === 'true' ? 'TRUE' : 'FALSE', type: 'BOOLEAN' };
    case 'string':
      return { text: quoteText(value), type: 'VARCHAR', readsAs: readingOf(value) };
    case 'binary':
      return { text: quoteText(value), type: 'VARCHAR' };
    case 'number':
      return numberOf(value.replaceAll('_', ''), manner);
  }
}
export function cellLiteral(cell, type) {
  return `CAST(${cell === null ? 'NULL' : quoteText(String(cell))} AS ${type})`;
}
/** A NUL would end the statement early. */
export function quoteText(text) {
  const pieces = text.split('\0').map((piece) => `'${piece.replaceAll("'", "''")}'`);
  return pieces.length === 1 ? pieces.join() : `(${pieces.join(' || chr(0) || ')})`;
}
export function quoteName(name) {
  return `"${name.replaceAll('\0', ' ').replaceAll('"', '""')}"`;
}
function numberOf(spelling, manner) {
  const typed = (text, type) => ({ text: cellLiteral(text, type), type });
  if (spelling.startsWith('0x') && manner.hexIsBytes) return typed(spelling, 'VARCHAR');
  if (/^(?:-?\d+|0x[\da-f]+|0b[01]+|0o[0-7]+)$/.test(spelling)) {
    const whole = BigInt(spelling);
    return typed(String(whole), BigInt.asIntN(64, whole) === whole ? 'BIGINT' : 'DOUBLE');
  }
  // Spark's `1L`, `1.5D` and `2BD`.
  const [, digits] = /^(-?\d+)[lsy]$/.exec(spelling) ?? [];
  return digits ? numberOf(digits, manner) : typed(String(Number.parseFloat(spelling)), 'DOUBLE');
}
const READINGS = [
  [/^\d{4}-\d\d?-\d\d?$/, 'DATE'],
  [/^\d{4}-\d\d?-\d\d?[ T]\d\d?:\d\d/, 'TIMESTAMP'],
  [/^\d\d:\d\d:\d\d$/, 'TIME'],
  [/^-?\d{1,18}$/, 'BIGINT'],
  [/^-?\d+\.\d+$/, 'DOUBLE'],
  [/^(?:true|false)$/i, 'BOOLEAN'],
];
function readingOf(text) {
  return READINGS.find(([pattern]) => pattern.test(text))?.[1];
}
