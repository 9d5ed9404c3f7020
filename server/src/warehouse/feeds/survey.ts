import type { Node } from '../../project/node';
import type { Analysis } from '../../workspace/analysis';
import { judgedIn } from '../../workspace/judged/judged';
import type { Outcome, Query, Results } from '../query';
import { runQueries, type RunOptions } from '../run';
import { aggregatesReached, type Aggregate } from './aggregates';
import { censusQuery, readCensus, rowsIn } from './census';
import { placeholdersIn, type Placeholder } from './placeholders';
import { readSamples, sampleId, sampleQuery } from './samples';
import { columnsQuery, describedFeed, type Feed } from './tables';

export type FeedResult = { readonly name: string } & (
  | { readonly status: 'unknown'; readonly reason: string }
  | {
      readonly status: 'clean' | 'has_placeholders';
      readonly rows: number;
      readonly columnsCounted: number;
      /** Those with a placeholder. */
      readonly columns: readonly ColumnResult[];
    }
);

export interface ColumnResult {
  readonly name: string;
  readonly placeholders: readonly Placeholder[];
  readonly aggregates: readonly Aggregate[];
}

export interface Survey {
  readonly feeds: readonly Feed[];
  /** By node. */
  readonly results: Results;
  /** The tables whose samples are now kept, and why any other that was counted has none. */
  readonly sampled: readonly Node[];
  readonly faults: readonly string[];
}

/** Asks for the tables' columns, then counts them. It reads values only under `send_rows`. */
export async function survey(
  analysis: Analysis,
  nodes: readonly Node[],
  options: RunOptions,
): Promise<Survey> {
  const { project } = analysis;
  const { dialect } = project.engine();
  const run = (queries: readonly Query[]) => runQueries(project, queries, options);
  const described = await run(nodes.map((node) => columnsQuery(node, dialect)));
  const feeds = nodes.map((node) => {
    const outcome = described.outcomes.get(node.id);
    return describedFeed(analysis, node, outcome?.kind === 'rows' ? outcome.rows[0] : undefined);
  });
  const readable = feeds.filter(({ columns }) => columns.length > 0);
  const toSample = project.settings().judge.send_rows ? readable : [];
  const counted = await run([
    ...readable.map((feed) => censusQuery(feed, dialect)),
    ...toSample.map((feed) => sampleQuery(feed, dialect)),
  ]);

  const { kept } = judgedIn(analysis).context;
  const [sampled, faults] = [[] as Node[], [] as string[]];
  for (const feed of toSample) {
    const [{ node }, outcome] = [feed, counted.outcomes.get(sampleId(feed))];
    if (outcome?.kind === 'rows') {
      const columns = readSamples(feed, outcome.rows);
      kept.keep({ type: 'samples', id: node.id, node: node.id, columns });
      sampled.push(node);
    } else if (outcome) faults.push(`${node.label} was not sampled: ${outcome.message}`);
  }
  const outcomes = nodes.flatMap(({ id }): [string, Outcome][] => {
    const first = described.outcomes.get(id);
    const outcome = counted.outcomes.get(id) ?? (first?.kind === 'rows' ? undefined : first);
    return outcome ? [[id, outcome]] : [];
  });
  const cancelled = described.cancelled || counted.cancelled;
  const results = { outcomes: new Map(outcomes), cancelled, target: described.target };
  return { feeds, results, sampled, faults };
}

/** An error, a time-out or an empty table is unknown, and never clean. */
export function resultOf(analysis: Analysis, feed: Feed, outcome: Outcome | undefined): FeedResult {
  const { id, label: name } = feed.node;
  const unknown = (reason: string) => ({ name, status: 'unknown', reason }) as const;
  if (!outcome) return unknown('no column that could hold a placeholder is known');
  if (outcome.kind !== 'rows') return unknown(outcome.message);
  const counted = readCensus(feed, outcome.rows);
  const [first] = counted.values();
  if (!first) return unknown('it is empty');
  const order = (column: string) => feed.columns.findIndex((each) => each.name === column);
  const columns = [...counted]
    .sort(([a], [b]) => order(a) - order(b))
    .flatMap(([column, census]) => {
      const placeholders = placeholdersIn(census);
      if (placeholders.length === 0) return [];
      const start = { node: id, relation: name, column };
      const aggregates = aggregatesReached(analysis, start, placeholders);
      return [{ name: column, placeholders, aggregates }];
    });
  if (columns.length === 0 && counted.size < feed.columns.length)
    return unknown(`only ${counted.size} of its ${feed.columns.length} columns have counts`);
  const status = columns.length > 0 ? 'has_placeholders' : 'clean';
  return { name, status, rows: rowsIn(first), columnsCounted: counted.size, columns };
}
