import { z } from 'zod';
import { counted } from '../../../../shared/src/counted';
import { quoted } from '../../facts/evidence';
import { DIALECTS } from '../../sql/dialects';
import { tokenize } from '../../sql/tokenize';
import type { Check, Outcome, Undecided } from '../check';
import type { Shape } from '../shapes/shape';
import { Loaded } from './loaded';
import type { Answer } from './run-query';

const parameters = z.object({
  sql: z.string().refine(isOneSelect, { error: 'It must be exactly one SELECT statement' }),
});

export const queryGivesNoRows: Shape<'project', typeof parameters> &
  Pick<Check<'project', typeof parameters>, 'load'> = {
  summary: 'A query over the Information Schema gives no rows.',
  on: 'project',
  parameters,
  async load({ sql }, context, purpose) {
    if (purpose === 'editor') return;
    const { runQuery } = await import('./run-query');
    ANSWERS.set(context.analysis, sql, await runQuery(sql, context));
  },
  check(_, { sql }, { analysis }) {
    const answer = ANSWERS.get(analysis, sql);
    if (!answer) return [{ undecided: 'the editor does not start DuckDB: run `grainline check`' }];
    return 'undecided' in answer ? [answer] : outcomesOf(answer, sql);
  },
};

const ANSWERS = new Loaded<Answer>();
const OPENINGS = 'select with from values ( pivot unpivot describe summarize show'.split(' ');

/** Catches a mistake as the configuration is typed. DuckDB has the last word. */
function isOneSelect(sql: string): boolean {
  const keys = tokenize(sql, DIALECTS.duckdb).map(({ key }) => key);
  while (keys.at(-1) === ';') keys.pop();
  return OPENINGS.includes(keys[0] ?? '') && !keys.includes(';');
}

function outcomesOf(answer: Exclude<Answer, Undecided>, sql: string): Outcome[] {
  const { count, columns, rows } = answer;
  if (count === 0) return [];
  const shown = rows.map((row) =>
    quoted(row.map((cell, index) => `${columns[index] ?? ''}=${cellText(cell)}`).join(', ')),
  );
  const first = count > rows.length ? `. The first ${rows.length}` : '';
  const message = `The query gives ${counted(count, 'row')} and should give none${first}: ${shown.join('; ')}.`;
  return [{ message, about: [sql.trim().replace(/\s+/g, ' ')] }];
}

/** A cell may hold a whole model's code. */
const MAX_CELL_LENGTH = 120;

function cellText(cell: string | null): string {
  const text = cell?.replace(/\s+/g, ' ') ?? 'NULL';
  return text.length > MAX_CELL_LENGTH ? `${text.slice(0, MAX_CELL_LENGTH)}…` : text;
}
