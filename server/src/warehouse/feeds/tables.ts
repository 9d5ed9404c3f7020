import { z } from 'zod';
import { familyOf } from '../../facts/data-types';
import type { Node } from '../../project/node';
import type { Dialect } from '../../sql/dialects';
import type { Analysis } from '../../workspace/analysis';
import { columnOf } from '../../workspace/lineage/lineage';
import { BlastRadius } from '../../workspace/lineage/reach';
import type { Query, Row } from '../query';
import { identifier, joined, literal, relation, sql, type Sql } from '../sql';
import { SPELLINGS } from './spelling';

export interface Feed {
  readonly node: Node;
  readonly columns: readonly FeedColumn[];
}

export interface FeedColumn {
  readonly name: string;
  readonly quoted: boolean;
}

export function mostReachFirst(analysis: Analysis, nodes: readonly Node[]): Node[] {
  const radius = new BlastRadius(
    analysis,
    nodes.map(({ id }) => id),
  );
  return nodes
    .map((node) => ({ node, reach: radius.ofModel(node.id) }))
    .map(({ node, reach }) => ({ node, size: reach.models + reach.exposures.length }))
    .sort((a, b) => b.size - a.size || (a.node.label < b.node.label ? -1 : 1))
    .map(({ node }) => node);
}

/** The columns that the project names: in YAML, a seed's header or the catalog, or by reading them. */
export function knownFeed(analysis: Analysis, node: Node): Feed {
  const read = analysis.graph
    .children(node.id)
    .flatMap((child) => analysis.digest(child).edges.filter((edge) => edge.node === node.id))
    .flatMap((it) => [it.carried, it.transformed, it.joinedOn, it.shapesRows, it.aggregated].flat())
    .sort()
    .map((name) => ({ name, quoted: false }));
  const summary = analysis.summary(node.id);
  const all = [...(summary?.columns ?? []), ...(summary?.open === false ? [] : read)];
  const columns = all
    .filter(({ name }, at) => all.findIndex((it) => sameName(it.name, name)) === at)
    .map(({ name, quoted }) => ({ name, quoted }));
  return countable(analysis, { node, columns });
}

/** Gives one row of NULLs under the table's own column names, and reads none of its rows. */
export function columnsQuery(node: Node, dialect: Dialect): Query {
  const blank = sql`select t.* from (select 1 as n) as o left join (select * from ${relation(node)} as r where 1 = 0) as t on 1 = 1`;
  const { json } = SPELLINGS[dialect.name];
  const text = json
    ? sql`select ${json} as grainline_names from (${blank}) as grainline_row`
    : blank;
  return { id: node.id, label: `the columns of ${node.label}`, sql: text };
}

/** From the answer to `columnsQuery`. */
export function describedFeed(analysis: Analysis, node: Node, row: Row = {}): Feed {
  const { grainline_names: json } = row;
  const names = Object.keys(json ? z.looseObject({}).parse(JSON.parse(json)) : row);
  return countable(analysis, { node, columns: names.map((name) => ({ name, quoted: true })) });
}

/** A row for each cell, with `column_no` from 1 and the value as text in `v`. It is one scan. */
export function cellsOf({ node, columns }: Feed, dialect: Dialect): Sql {
  const { text } = SPELLINGS[dialect.name];
  const numbers = columns.map((_, at) => sql`select ${literal(at + 1)} as n`);
  const arms = columns.map(
    ({ name, quoted }, at) =>
      sql`\n        when ${literal(at + 1)} then ${text(sql`t.${identifier(name, quoted)}`)}`,
  );
  return sql`select k.n as column_no, case k.n${joined(arms, '')}
      end as v
      from ${relation(node)} as t cross join (${joined(numbers, ' union all ')}) as k`;
}

/** A boolean holds no placeholder, and Redshift cannot cast one to text. */
function countable(analysis: Analysis, { node, columns }: Feed): Feed {
  const typeOf = (column: string) =>
    familyOf(columnOf(analysis, { node: node.id, relation: node.label, column })?.type);
  return { node, columns: columns.filter(({ name }) => typeOf(name) !== 'boolean') };
}

function sameName(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}
