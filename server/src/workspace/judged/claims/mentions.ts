import { wordsOf } from '../../../facts/names';
import type { Column } from '../../../plan/expression';
import { outputOf } from '../../../plan/walk';
import { words } from '../../../text/words';
import type { Evidence } from './evidence';

/** A sentence that names more is a list of columns, and the first few stand for it. */
const MAX_NAMED = 8;

/** A column may have one of these names, but prose that has the word does not mean the column. */
const COMMON_WORDS = words(`
  a all an and any are as at be by column data each for from in is it model no not of on one or
  per row rows table that the this to we when where with`);

/**
 * The columns that a sentence names: as they are spelled, or as words ("customer id"). A column
 * that the model does not output counts if it is spelled as code, or decides which rows there are.
 */
export function columnsNamed(text: string, own: string | undefined, evidence: Evidence): Column[] {
  const { plan } = evidence.reading.branch;
  const lower = text.toLowerCase();
  const tokens = new Set(lower.split(/[^\p{L}\p{N}_]+/u));
  const spelled = (name: string) =>
    lower.includes(`\`${name}\``) || (name.includes('_') && tokens.has(name));
  const spoken = (name: string) => {
    const parts = wordsOf(name).join(' ');
    if (parts === '' || COMMON_WORDS.has(parts)) return false;
    // A word inside another identifier names nothing.
    return tokens.has(name.toLowerCase()) || (parts.includes(' ') && prose.includes(` ${parts} `));
  };
  const prose = ` ${[...lower.matchAll(/[\p{L}\p{N}_]+/gu)].join(' ')} `;

  const named = new Map<string, Column>();
  const described = own === undefined ? undefined : evidence.output(own);
  // Without the column that it describes, other columns are no evidence.
  if (own !== undefined && !described) return [];
  if (described) named.set(described.name.toLowerCase(), described);
  for (const column of outputOf(plan.root)) {
    const name = column.name.toLowerCase();
    if (name && !named.has(name) && (spelled(name) || spoken(column.name))) named.set(name, column);
  }
  for (const column of plan.columns.toReversed()) {
    const name = column.name.toLowerCase();
    if (!name || named.has(name)) continue;
    if (spelled(name) || (spoken(column.name) && evidence.shapesRows(name)))
      named.set(name, column);
  }
  return [...named.values()].slice(0, MAX_NAMED);
}
