import { counted, percent } from '../../../../shared/src/counted';
import { SCHEMA_VERSION } from '../../../../shared/src/report';
import { listed } from '../../facts/evidence';
import type { Node } from '../../project/node';
import { censusQuery } from '../../warehouse/feeds/census';
import { FAR_FUTURE, type Placeholder } from '../../warehouse/feeds/placeholders';
import {
  resultOf,
  survey,
  type ColumnResult,
  type FeedResult,
  type Survey,
} from '../../warehouse/feeds/survey';
import { knownFeed, mostReachFirst } from '../../warehouse/feeds/tables';
import type { Analysis } from '../../workspace/analysis';
import { feedMeaning } from '../../workspace/judged/families/feed-meaning';
import { judgedIn } from '../../workspace/judged/judged';
import { Refusal } from '../exit';
import { judgeRows, openTables, type RowFlags } from './row-commands';
import { prose, table } from '../table';
import { colour, print, printable, printJson, warn } from '../terminal';
import { ask, exitOfResults, withProgress } from './warehouse';

export async function runFeeds(dir: string | undefined, flags: RowFlags): Promise<void> {
  const { analysis, picked } = openTables(dir, flags);
  const isFeed = ({ own, kind }: Node) => own && (kind === 'source' || kind === 'seed');
  const nodes = mostReachFirst(analysis, picked ?? analysis.project.nodes().filter(isFeed));
  if (nodes.length === 0)
    throw new Refusal('the project has no source or seed. Name the models to count with --select.');
  const surveyed =
    (flags.emit ?? flags.dryRun ?? flags.load)
      ? await byHand(analysis, nodes, flags)
      : await withProgress(flags, (options) => survey(analysis, nodes, options));
  if (!surveyed) return;

  const { feeds, results, sampled, faults } = surveyed;
  const tables = feeds.map((feed) => resultOf(analysis, feed, results.outcomes.get(feed.node.id)));
  for (const fault of faults) warn(fault);
  process.exitCode = exitOfResults(results);
  const judging = await judgeRows(analysis, results.cancelled ? [] : sampled, feedMeaning, flags);
  const changed = changedMeanings(analysis, sampled);
  if (flags.format === 'json') {
    const { target, cancelled } = results;
    const judged = { changedMeanings: changed, judging: judging.report };
    printJson({ schemaVersion: SCHEMA_VERSION, target, cancelled, tables, ...judged });
    return;
  }
  const tally = (status: FeedResult['status']) =>
    tables.filter((it) => it.status === status).length;
  print([
    ...tables.flatMap(tableText),
    ...changed.flatMap(({ message, probability }) =>
      prose(`${message} (judged, ${percent(probability)})`),
    ),
    ...(changed.length > 0
      ? ['To see the values: grainline review --family feed_meaning', '']
      : []),
    ...judging.lines,
    `${counted(tables.length, 'table')}: ${tally('has_placeholders')} with placeholders, ${tally('clean')} clean, ${tally('unknown')} unknown.`,
  ]);
}

/** With no dbt to ask for a table's columns, it counts those that the project names. */
async function byHand(
  analysis: Analysis,
  nodes: readonly Node[],
  flags: RowFlags,
): Promise<Survey | undefined> {
  const { project } = analysis;
  const feeds = nodes.map((node) => knownFeed(analysis, node));
  const asked = flags.dryRun ? feeds : feeds.filter(({ columns }) => columns.length > 0);
  if (flags.emit && asked.length < feeds.length) {
    const left = feeds.filter((feed) => !asked.includes(feed)).map(({ node }) => node.label);
    warn(`the project names no column of ${listed(left)}, so the SQL leaves that out.`);
  }
  if (flags.dryRun) {
    const sampling = project.settings().judge.send_rows ? ', and samples each for the judge' : '';
    warn(`a run also asks each table for its columns first${sampling}.`);
  }
  const queries = asked.map((feed) => censusQuery(feed, project.engine().dialect));
  const results = await ask(analysis, queries, flags, { alike: true });
  return results && { feeds, results, sampled: [], faults: [] };
}

function changedMeanings(analysis: Analysis, nodes: readonly Node[]) {
  const { trusted } = judgedIn(analysis);
  return nodes
    .flatMap((node) => [
      ...(feedMeaning.raise?.(node, trusted.judgments(node, feedMeaning.name), trusted) ?? []),
    ])
    .map(({ message, probability, judgment: { question } }) => {
      const { subject: id, node, column } = question;
      return { id, table: node.label, column, probability, message };
    });
}

function tableText(result: FeedResult): string[] {
  const name = colour.bold(printable(result.name));
  if (result.status === 'unknown')
    return [`${name}  ${colour.yellow('unknown')}: ${printable(result.reason)}`, ''];
  const size = `${counted(result.rows, 'row')}, ${counted(result.columnsCounted, 'column')}`;
  if (result.status === 'clean') return [`${name}  no placeholder in ${size}`, ''];
  return [
    `${name}  ${size}`,
    ...table(result.columns.flatMap((it) => columnRows(it, result.rows))),
    '',
  ];
}

function columnRows({ name, placeholders, aggregates }: ColumnResult, total: number): string[][] {
  const reached = (direct: boolean, lead: string) => {
    const names = aggregates
      .filter((each) => each.direct === direct)
      .flatMap(({ model, columns }) =>
        columns.length > 0 ? columns.map((it) => `${model}.${it}`) : model,
      );
    return names.length > 0 ? [printable(`${lead} ${listed([...new Set(names)])}`)] : [];
  };
  const share = (rows: number) => (rows * 100 < total ? 'under 1%' : percent(rows / total));
  return [
    ...placeholders.map(
      (it) => `${colour.yellow(valueText(it))} in ${counted(it.rows, 'row')} (${share(it.rows)})`,
    ),
    ...reached(true, 'aggregated in'),
    ...reached(false, 'unless an expression or a filter removes it, aggregated in'),
  ].map((line, index) => [index === 0 ? printable(name) : '', line]);
}

function valueText({ kind, value }: Placeholder): string {
  if (kind === 'text') return value === '' ? 'blank text' : `'${value.toUpperCase()}'`;
  return value === FAR_FUTURE ? `a date in ${value}` : value;
}
