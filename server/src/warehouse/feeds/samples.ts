import type { Dialect } from '../../sql/dialects';
import type { Samples } from '../../workspace/judged/kept-rows';
import type { Query, Row } from '../query';
import { literal, sql } from '../sql';
import { cellsOf, type Feed } from './tables';

/** Enough to see a second kind of value that makes up a tenth of the distinct ones. */
const SAMPLE_SIZE = 20;
/** The start of a value shows what kind of thing it is. */
const MAX_LENGTH = 100;

export function sampleId({ node }: Feed): string {
  return `sample:${node.id}`;
}

/** Spread evenly over the sorted distinct values: the same table gives the same, cached, question. */
export function sampleQuery(feed: Feed, dialect: Dialect): Query {
  const text = sql`select column_no, min(v) as v from (
  select column_no, v, ntile(${literal(SAMPLE_SIZE)}) over (partition by column_no order by v) as tile
  from (
    select distinct column_no, substr(v, 1, ${literal(MAX_LENGTH)}) as v from (
      ${cellsOf(feed, dialect)}
    ) as a where trim(v) <> ''
  ) as b
) as c
group by column_no, tile`;
  return { id: sampleId(feed), label: `a sample of ${feed.node.label}`, sql: text };
}

export function readSamples({ columns }: Feed, rows: readonly Row[]): Samples['columns'] {
  return columns
    .map(({ name }, at) => ({
      name,
      values: rows.flatMap(({ column_no: no, v }) => (Number(no) === at + 1 && v ? v : [])).sort(),
    }))
    .filter(({ values }) => values.length > 0);
}
