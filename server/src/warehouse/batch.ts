import type { Project } from '../project/project';
import type { Query } from './query';
import { nodesIn, referenceTo, templateSql } from './sql';

/**
 * The queries of one `dbt show --inline`. Its template runs them in turn with `run_query`, and logs
 * each answer as it comes. So queries of any shape share one start-up, a failure is known to be
 * that of the first query with no answer, and nothing that was answered is run again.
 */
export interface Batch {
  readonly queries: readonly Query[];
  readonly template: string;
  /** Whether its one query is the statement that dbt shows: only there do ephemeral models exist. */
  readonly shown: boolean;
}

/** Starts a line of ours in dbt's log. JSON follows: see `dbt-log.ts`. */
export const MARK = 'grainline-result:';

/** Windows allows 32,767 characters for the whole line, quoting included; Linux 128 kB an argument. */
export const MAX_TEMPLATE_BYTES = process.platform === 'win32' ? 24_000 : 100_000;

/**
 * As many of the first queries as fit, and one at least. With `wary`, dbt first looks whether each
 * model is built: that costs a listing of its schema, and saves a start-up for each that is not.
 */
export function nextBatch(queries: readonly Query[], project: Project, wary: boolean): Batch {
  const { dialect } = project.engine();
  const [first] = queries;
  if (first && readsEphemeral(first, project))
    return {
      queries: [first],
      template: READY + templateSql(first.sql, dialect, project.name()),
      shown: true,
    };

  const steps: string[] = [];
  let bytes = READY.length + END.length;
  for (const query of queries) {
    const step = stepOf(query, project, wary);
    bytes += Buffer.byteLength(step);
    if (steps.length > 0 && (bytes > MAX_TEMPLATE_BYTES || readsEphemeral(query, project))) break;
    steps.push(step);
  }
  return {
    queries: queries.slice(0, steps.length),
    template: READY + steps.join('') + END,
    shown: false,
  };
}

export function readsEphemeral({ sql }: Query, project: Project): boolean {
  return nodesIn(sql).some(({ id }) => project.config(id).materialized === 'ephemeral');
}

const say = (value: string) => `{% do log('${MARK}' ~ tojson(${value}), info=true) %}`;

// It connects first, so that a refused login is tried once, and is not taken for a query's fault.
const READY = `{% if execute %}{% do run_query('select 1 as ready') %}${say("{'ready': target.name}")}{% endif %}\n`;
const END = 'select 1 as done';

// `tojson` takes neither decimals nor dates.
const ANSWER =
  '{% set t = run_query(q) %}{% set rows = [] %}{% for r in t.rows %}{% set cells = [] %}' +
  '{% for v in r %}{% do cells.append(v if v is none or v is boolean else v | string) %}{% endfor %}' +
  `{% do rows.append(cells) %}{% endfor %}${say("{'columns': t.column_names | list, 'rows': rows}")}`;

function stepOf({ sql }: Query, project: Project, wary: boolean): string {
  // A source may be a file or another database, which dbt cannot list.
  const models = wary ? nodesIn(sql).filter(({ kind }) => kind !== 'source') : [];
  const absent = models
    .map((node) => `load_relation(${referenceTo(node, project.name())}) is none`)
    .join(' or ');
  const answer = absent
    ? `{% if ${absent} %}${say("'absent'")}{% else %}${ANSWER}{% endif %}`
    : ANSWER;
  // The refs stand outside `if execute`, where dbt's first pass finds them.
  const text = templateSql(sql, project.engine().dialect, project.name());
  return `{% set q %}${text}\n{% endset %}{% if execute %}${answer}{% endif %}\n`;
}
