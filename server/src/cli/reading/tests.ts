import { counted } from '../../../../shared/src/counted';
import { SCHEMA_VERSION } from '../../../../shared/src/report';
import type { ReportedTest, TestsReport } from '../../../../shared/src/tests-report';
import { listed, quoted } from '../../facts/evidence';
import { reportPlace } from '../../workspace/reported';
import { missingTests } from '../../workspace/test-gaps/ranking';
import { combinationTestOf } from '../../workspace/test-gaps/test-style';
import { openFromFlags, requireCoverage, type Opened, type ProjectFlags } from '../open';
import { reportedCoverage } from '../check/report';
import { colour, highlighted, print, printable, printJson } from '../terminal';

/** The rest are in the JSON. */
const MAX_EXPOSED = 3;

export function runTests(dir: string | undefined, flags: ProjectFlags): void {
  const report = testsReport(openFromFlags(dir, flags));
  if (flags.format === 'json') printJson(report);
  else print(testsText(report));
}

export function testsReport(opened: Opened): TestsReport {
  const { analysis, nodes } = opened;
  const coverage = reportedCoverage(analysis, requireCoverage(opened));
  const missing = missingTests(nodes, analysis);
  const combination = combinationTestOf(analysis)?.name ?? null;
  return {
    schemaVersion: SCHEMA_VERSION,
    coverage,
    tests: missing
      .filter(({ columns }) => columns.length > 0)
      .map(({ tested, columns, gaps, models, exposures }) => ({
        model: tested.label,
        columns,
        test: columns.length === 1 ? 'unique' : combination,
        reach: { models, exposures },
        exposed: gaps.map(({ kind, exposed, place, message }) => ({
          kind,
          model: exposed.label,
          ...reportPlace(analysis, place),
          message,
        })),
      })),
    unknownGrain: missing.flatMap(({ tested, columns }) =>
      columns.length > 0 ? [] : tested.label,
    ),
  };
}

export function testsText({ tests, unknownGrain, coverage }: TestsReport): string[] {
  const notes = [
    tests.some(({ test }) => test === null) &&
      'dbt has no test of several columns. Add `dbt-labs/dbt_utils` to `packages.yml` for one.',
    unknownGrain.length > 0 &&
      `No test and no known grain in ${counted(unknownGrain.length, 'model')}: ${listed(unknownGrain)}.`,
    coverage.unread > 0 &&
      `${counted(coverage.unread, 'model')} could not be read; \`grainline check\` says why.`,
  ].filter((note) => note !== false);
  return [
    ...tests.flatMap((test) => [...testText(test), '']),
    ...notes.map(highlighted),
    `${counted(tests.length, 'missing test')} for ${counted(coverage.models, 'model')}.`,
  ];
}

function testText({ model, columns, reach, exposed }: ReportedTest): string[] {
  const { models, exposures } = reach;
  const beyond = exposures.length > 0 ? ` and ${counted(exposures.length, 'exposure')}` : '';
  const wanted = highlighted(`${quoted(model)}: unique on ${listed(columns, Infinity)}`);
  const more = exposed.length - MAX_EXPOSED;
  return [
    `${wanted} ${colour.dim(`(reaches ${counted(models, 'model')}${beyond})`)}`,
    ...exposed
      .slice(0, MAX_EXPOSED)
      .map(
        ({ path, range, message }) =>
          `  ${colour.cyan(printable(`${path}:${range.start.line}:`))} ${highlighted(message)}`,
      ),
    ...(more > 0 ? [`  and ${more} more; --format json lists them all`] : []),
  ];
}
