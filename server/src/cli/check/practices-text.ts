import { grouped } from '../../../../shared/src/grouped';
import { counted, withThousands } from '../../../../shared/src/counted';
import {
  PRACTICE_CLASSES,
  type PracticeClass,
  type PracticeCoverage,
  type PracticesReport,
  type ReportedPractice,
  type Share,
} from '../../../../shared/src/practices-report';
import { listed } from '../../facts/evidence';
import { table } from '../table';
import { colour, highlighted, printable } from '../terminal';

/** A first run on a large project has thousands. */
const MAX_OF_CLASS = 8;

const HEADINGS: Readonly<Record<PracticeClass, readonly [string, string]>> = {
  enforce: ['Enforce', 'exact, with almost no exception'],
  recommend: ['Recommend', 'conventions'],
  adjudicate: ['Adjudicate', 'these have real exceptions, so decide each'],
  unclassed: ['Unclassed', 'tests, descriptions and unused sources'],
};

export function practicesText(report: PracticesReport, listsAll: boolean): string[] {
  const { findings, documentation, tests } = report;
  const sections = PRACTICE_CLASSES.flatMap((name) => {
    const all = findings.filter((finding) => finding.class === name);
    if (all.length === 0) return [];
    const shown = listsAll ? all : all.slice(0, MAX_OF_CLASS);
    const [title, meaning] = HEADINGS[name];
    const more = `  and ${withThousands(all.length - shown.length)} more; --only ${name} lists them`;
    return [
      `${colour.bold(title)} ${colour.dim(`(${meaning})`)}`,
      ...shown.flatMap(findingLines),
      ...(shown.length < all.length ? [colour.dim(more)] : []),
      '',
    ];
  });
  const totals = [...grouped(findings, (it) => `${it.class} ${it.rule}`).values()]
    .sort((a, b) => rankOf(a[0]) - rankOf(b[0]) || b.length - a.length)
    .map((alike) => [alike[0].class, alike[0].rule, withThousands(alike.length)]);
  const coverage = [
    ...(documentation ? [coverageRow('described', documentation)] : []),
    ...(tests ? [coverageRow('tested', tests)] : []),
  ];
  return [
    ...sections,
    ...(totals.length > 0 ? [colour.bold('Totals'), ...table(totals), ''] : []),
    ...(coverage.length > 0 ? [colour.bold('Coverage'), ...table(coverage), ''] : []),
    ...notes(report).map((note) => colour.dim(highlighted(note))),
    tally(report),
  ];
}

function rankOf(finding: ReportedPractice): number {
  return PRACTICE_CLASSES.indexOf(finding.class);
}

function findingLines({
  path,
  range: { start },
  rule,
  message,
  reach,
  misfits,
}: ReportedPractice): string[] {
  const reached = [
    reach.models > 0 && counted(reach.models, 'model'),
    reach.exposures.length > 0 && counted(reach.exposures.length, 'exposure'),
  ].filter(Boolean);
  const beyond = reached.length > 0 && !misfits ? `, reaches ${reached.join(' and ')}` : '';
  const place = colour.cyan(`${printable(path)}:${start.line}:${start.column}`);
  return [`  ${place} ${colour.dim(rule + beyond)}`, ...table([[highlighted(message)]], '    ')];
}

function coverageRow(what: string, coverage: PracticeCoverage): string[] {
  const { covered, models, percent, target, layers } = coverage;
  const paint = (percent ?? 100) < target ? colour.yellow : colour.green;
  return [
    what,
    `${withThousands(covered)} of ${counted(models, 'model')}`,
    `${paint(percentText(coverage))} (target ${target}%)`,
    layers.length > 1
      ? layers.map((it) => `${printable(it.layer)} ${percentText(it)}`).join(', ')
      : '',
  ];
}

/** Rounded down, so that 100% means all. */
function percentText({ percent }: Share): string {
  return percent === null ? '-' : `${Math.floor(percent)}%`;
}

function notes({ disabled, excepted, doubtful }: PracticesReport): string[] {
  const names = doubtful.map(({ name }) => name);
  return [
    disabled.length > 0 && `Not run, as dbt_project.yml disables them: ${listed(disabled)}.`,
    excepted > 0 && `The exceptions seed takes out ${counted(excepted, 'row')}.`,
    doubtful.length > 0 &&
      `Some rules kept quiet on what could not be read whole: ${listed(names, 3)}. --format json says why.`,
  ].filter((note) => note !== false);
}

function tally({ findings, suppressed }: PracticesReport): string {
  const silenced = suppressed.length > 0 ? ` (${withThousands(suppressed.length)} suppressed)` : '';
  if (findings.length === 0) return `${colour.green('No findings')}${silenced}.`;
  return `${counted(findings.length, 'finding')}${silenced}. \`grainline explain RULE\` says more of one.`;
}
