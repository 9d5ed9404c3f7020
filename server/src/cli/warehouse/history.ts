import { Option, type Command } from 'commander';
import { SCHEMA_VERSION } from '../../../../shared/src/report';
import type { Node } from '../../project/node';
import { StoreError } from '../../store/appender';
import { saveLatestResults } from '../../store/latest-results';
import { relationsOf } from '../../warehouse/assertions/relations';
import { isEphemeral } from '../../warehouse/assertions/subjects';
import { metaOf } from '../../warehouse/assertions/tables';
import { historiesOf, latestOf, type History } from '../../warehouse/history/histories';
import { historyQuery } from '../../warehouse/history/query';
import { recordsIn } from '../../warehouse/history/records';
import type { Failure } from '../../warehouse/query';
import type { Analysis } from '../../workspace/analysis';
import { latestResultsOf } from '../../workspace/observed/latest-results';
import { openSubjects, schemaOption } from './assertion-subjects';
import { reading } from '../command';
import { EXIT, Refusal } from '../exit';
import { wholeNumber } from '../flag-values';
import { historyLines } from './history-text';
import { print, printable, printJson, warn } from '../terminal';
import { ask, exitOfResults, querying, type WarehouseFlags } from './warehouse';

interface HistoryFlags extends WarehouseFlags {
  readonly schema: string;
  readonly last: number;
  readonly failOn: 'error' | 'warning' | 'never';
}

const DEFAULT_RUNS = 10;
/** Every run's rows pass through dbt's log. For more, query the tables. */
const MAX_RUNS = 100;

export function registerHistory(program: Command): void {
  querying(reading(program, 'history', 'show the results that the assertion scripts recorded'))
    .addOption(schemaOption())
    .option(
      '--last <runs>',
      'how many runs of each model to read',
      wholeNumber(MAX_RUNS),
      DEFAULT_RUNS,
    )
    .addOption(
      new Option('--fail-on <severity>', 'exit with 1 if such a check failed in its latest run')
        .choices(['error', 'warning', 'never'])
        .default('never'),
    )
    .action(runHistory);
}

async function runHistory(dir: string | undefined, flags: HistoryFlags): Promise<void> {
  const { analysis, nodes: selected } = openSubjects(dir, flags);
  const { project } = analysis;
  const nodes = selected.filter((node) => !isEphemeral(project, node));
  if (nodes.length === 0) throw new Refusal('an ephemeral model has no table, and so no results.');
  const only = flags.select === undefined ? undefined : nodes.map(({ id }) => id);
  const query = historyQuery(metaOf(project.engine().dialect, flags.schema), flags.last, only);
  const results = await ask(analysis, [query], flags);
  const outcome = results?.outcomes.get(query.id);
  if (!results || !outcome) return;
  if (results.cancelled) {
    process.exitCode = exitOfResults(results);
    return;
  }
  if (outcome.kind !== 'rows') throw new Refusal(failureText(outcome, flags.schema));

  const relationOf = relationsOf(analysis, nodes);
  const models = historiesOf(recordsIn(outcome.rows), nodes, (node) => relationOf(node)?.name);
  const recorded = new Set(models.map(({ id }) => id));
  const unrecorded = nodes.filter(({ id }) => !recorded.has(id)).map(({ label }) => label);
  keep(analysis, nodes, models);
  if (flags.format === 'json') {
    const target = results.target ?? project.target().name;
    printJson({ schemaVersion: SCHEMA_VERSION, target, models, unrecorded });
  } else print(historyLines(models, unrecorded));
  if (reachesGate(models, flags.failOn)) process.exitCode = EXIT.gated;
}

/** For the hover. What is known of models that were not selected stays. */
function keep(analysis: Analysis, read: readonly Node[], models: readonly History[]): void {
  const { project } = analysis;
  const kept = new Map([...latestResultsOf(analysis)].filter(([id]) => project.node(id)));
  for (const { id } of read) kept.delete(id);
  try {
    saveLatestResults(project.root, [...kept.values(), ...models.map(latestOf)]);
  } catch (error) {
    if (!(error instanceof StoreError)) throw error;
    warn(`the editor will not show these results. ${error.message}`);
  }
}

function reachesGate(models: readonly History[], failOn: HistoryFlags['failOn']): boolean {
  const failed = models.flatMap(({ checks }) => checks.filter(({ status }) => status === 'FAIL'));
  return failOn !== 'never' && failed.some((it) => failOn === 'warning' || it.severity === 'error');
}

function failureText({ message }: Failure, schema: string): string {
  const isMissing =
    /does(?: not|n't) exist|not[ _]found/i.test(message) &&
    /test_results|table_stats|load_stats|dataset|schema/i.test(message);
  const hint = isMissing
    ? '\nIts tables are made by the first run of a script from: grainline assertions --out DIR'
    : '';
  return `${schema} could not be read: ${printable(message)}${hint}`;
}
