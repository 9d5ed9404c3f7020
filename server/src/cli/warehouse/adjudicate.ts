import path from 'node:path';
import { counted } from '../../../../shared/src/counted';
import { SCHEMA_VERSION } from '../../../../shared/src/report';
import { explanationIn } from '../../../../shared/src/review';
import type { Results } from '../../warehouse/query';
import { runQueries } from '../../warehouse/run';
import {
  keepRows,
  rowsQuery,
  withTables,
  type TestResult,
} from '../../warehouse/triage/failing-rows';
import { storedTests, targetFolder, type StoredTest } from '../../warehouse/triage/stored-tests';
import type { Analysis } from '../../workspace/analysis';
import { Findings } from '../../workspace/findings/findings';
import { rowExplanation } from '../../workspace/judged/families/row-explanation';
import { judgedIn } from '../../workspace/judged/judged';
import { ReviewQueue } from '../../workspace/review/queue';
import { EXIT } from '../exit';
import { judgeRows, openTables, type RowFlags } from './row-commands';
import { table } from '../table';
import { colour, print, printable, printJson } from '../terminal';
import { ask, exitOfResults, withProgress } from './warehouse';

export interface AdjudicateFlags extends RowFlags {
  readonly rows: number;
  readonly artifacts?: string;
}

export async function runAdjudicate(
  dir: string | undefined,
  flags: AdjudicateFlags,
): Promise<void> {
  const { analysis, picked } = openTables(dir, flags);
  const { project, options } = analysis;
  const given = flags.artifacts ?? (options.manifest && path.dirname(options.manifest));
  const folder = given ?? targetFolder(project);
  const all = storedTests(project, folder, flags.artifacts ? undefined : options.manifest);
  const tests = all.filter(
    ({ node }) =>
      node?.own !== false && (!picked || (node && picked.some(({ id }) => id === node.id))),
  );
  const results = await read(analysis, tests, flags);
  if (!results) return;

  const { kept } = judgedIn(analysis).context;
  const reported = tests
    .filter(({ id, state }) => state !== 'perhaps' || results.outcomes.has(id))
    .map((test) => keepRows(test, results.outcomes.get(test.id), kept));
  for (const { id, type } of kept.all())
    if (type === 'failures' && !all.some((test) => test.id === id)) kept.forget(id);
  const isLost = reported.length > 0 && reported.every(({ status }) => status === 'unknown');
  process.exitCode = isLost && !results.cancelled ? EXIT.refused : exitOfResults(results);

  const nodes = (picked ?? project.nodes()).filter(({ id }) => kept.failuresOf(id).length > 0);
  const judging = await judgeRows(analysis, results.cancelled ? [] : nodes, rowExplanation, flags);
  const items = new ReviewQueue(new Findings(analysis), [], nodes)
    .items()
    .filter(({ kind }) => kind === 'row');
  if (flags.format === 'json') {
    const { target, cancelled } = results;
    const report = { target, cancelled, tests: reported, items, judging: judging.report };
    printJson({ schemaVersion: SCHEMA_VERSION, ...report });
    return;
  }
  const open = items.filter(({ ruling }) => !ruling).length;
  const picks = items.flatMap(({ ruling }) => explanationIn(ruling) ?? ruling ?? []);
  const tallies = [...new Set(picks)]
    .sort()
    .map((name) => `${picks.filter((it) => it === name).length} ${name}`);
  print([
    ...testsText(reported),
    ...judging.lines,
    ...(tallies.length > 0 ? [printable(`Ruled on so far: ${tallies.join(', ')}.`)] : []),
    ...(open > 0
      ? [
          `${counted(open, 'row')} to explain, in the review panel or with: grainline review --family row_explanation`,
        ]
      : []),
  ]);
}

async function read(
  analysis: Analysis,
  tests: readonly StoredTest[],
  flags: AdjudicateFlags,
): Promise<Results | undefined> {
  const { project } = analysis;
  const being = (...states: StoredTest['state'][]) =>
    tests.filter(({ node, state }) => node && states.includes(state));
  const queries = (some: readonly StoredTest[]) => some.map((test) => rowsQuery(test, flags.rows));
  if (flags.emit ?? flags.dryRun ?? flags.load)
    return ask(analysis, queries(being('failed', 'configured')), flags);
  return withProgress(flags, async (options) => {
    const found = await withTables(project, being('configured', 'perhaps'), options);
    const results = await runQueries(project, queries([...being('failed'), ...found]), options);
    return { ...results, cancelled: options.signal?.aborted === true };
  });
}

function testsText(tests: readonly TestResult[]): string[] {
  if (tests.length === 0)
    return ['No test has stored its failures. Run: dbt test --store-failures'];
  const rows = tests.flatMap((it) => {
    if (it.status === 'no_failures') return [];
    const said =
      it.status === 'unknown'
        ? `${colour.yellow('unknown')}: ${printable(it.reason)}`
        : counted(it.rows, 'row') +
          (it.read < it.rows ? `, of which ${it.read} were read (--rows)` : '');
    return [[printable(it.model ?? ''), printable(it.test), said]];
  });
  const tally = (status: TestResult['status']) => tests.filter((it) => it.status === status).length;
  return [
    ...(rows.length > 0 ? [...table(rows, ''), ''] : []),
    `${counted(tests.length, 'test')}: ${tally('failing')} with failing rows, ${tally('no_failures')} with none, ${tally('unknown')} unknown.`,
  ];
}
