import { counted } from '../../../../shared/src/counted';
import type { CheckResult, History, Load } from '../../warehouse/history/histories';
import { rowBars, rowsText, runMarks, timeText } from '../../warehouse/history/trend';
import { someOf } from './assertion-subjects';
import { table } from '../table';
import { colour, printable } from '../terminal';

/** A line for each model, then the failures. A model that stands alone is shown in full. */
export function historyLines(models: readonly History[], unrecorded: readonly string[]): string[] {
  const [first] = models;
  if (!first) {
    return [
      printable(`No results are recorded for ${someOf(unrecorded)}.`),
      'Run the scripts from: grainline assertions --out DIR',
    ];
  }
  const failing = models.filter(({ status }) => status === 'FAIL');
  const rest = models.filter(({ status }) => status !== 'FAIL');
  const sections = [
    table([...failing, ...rest].map(overview), ''),
    ...(models.length === 1
      ? details(first)
      : failing.map(({ name, checks }) => [
          colour.bold(printable(name)),
          ...table(checks.filter(({ status }) => status === 'FAIL').map(checkCells)),
        ])),
    footer(models, unrecorded),
  ];
  return sections
    .filter((lines) => lines.length > 0)
    .flatMap((lines, index) => (index > 0 ? ['', ...lines] : lines));
}

function overview({ name, status, checks, runs, loads }: History): string[] {
  const failed = checks.filter((check) => check.status === 'FAIL').length;
  const all = counted(checks.length, 'check');
  const at = (runs.at(-1) ?? loads.at(-1))?.at;
  const verdict = failed > 0 ? `${failed} of ${all}` : all;
  return [
    statusText(status),
    printable(name),
    runs.length === 0 ? 'not checked' : verdict,
    status === null ? '' : runMarks(runs),
    rowsText(runs),
    runs.length > 1 ? rowBars(runs) : '',
    colour.dim(at === undefined ? '' : timeText(at)),
  ];
}

function details({ checks, runs, loads }: History): string[][] {
  const runRows = runs.map(({ at, bytes, failed }, index) => [
    timeText(at),
    rowsText(runs.slice(0, index + 1)),
    bytes === null ? '' : sizeText(bytes),
    failed > 0 ? colour.red(`${counted(failed, 'check')} failed`) : '',
  ]);
  const sections = {
    Checks: checks.map(checkCells),
    Runs: runRows,
    'Loads by dbt': loads.filter(({ recordedBy }) => recordedBy === 'dbt').map(loadCells),
  };
  return Object.entries(sections).map(([title, rows]) =>
    rows.length > 0 ? [colour.bold(title), ...table(rows)] : [],
  );
}

function checkCells(check: CheckResult): string[] {
  const { name, status, origin, severity, failingRows, failingRuns } = check;
  const notes = [
    status === 'FAIL' && counted(failingRows, 'failing row'),
    failingRuns > 1 && `${failingRuns} runs in a row`,
    origin,
    severity === 'warn' && 'a warning',
  ];
  return [statusText(status), printable(name), printable(notes.filter(Boolean).join(', '))];
}

function loadCells({ at, status, rowsAffected, seconds }: Load): string[] {
  return [
    timeText(at),
    printable(status ?? ''),
    rowsAffected === null ? '' : counted(rowsAffected, 'row'),
    seconds === null ? '' : `${seconds.toFixed(1)} s`,
  ];
}

function footer(models: readonly History[], unrecorded: readonly string[]): string[] {
  const count = (wanted: History['status']) => models.filter((it) => it.status === wanted).length;
  const elsewhere = models.flatMap(({ inTarget, relation }) => (inTarget ? [] : relation));
  const unchecked = count(null) > 0 ? `, ${count(null)} with no check` : '';
  return [
    models.length > 1 &&
      `${counted(models.length, 'model')}: ${count('FAIL')} failed, ${count('PASS')} passed${unchecked}. --select MODEL shows one in full.`,
    elsewhere.length > 0 && `From another target's tables: ${someOf(elsewhere)}.`,
    unrecorded.length > 0 && `No results are recorded for ${someOf(unrecorded)}.`,
  ].flatMap((line) => (line ? printable(line) : []));
}

function statusText(status: History['status']): string {
  if (status === null) return colour.dim('-');
  return status === 'FAIL' ? colour.red(status) : colour.green(status);
}

const UNITS = ['B', 'kB', 'MB', 'GB', 'TB', 'PB'];

function sizeText(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), UNITS.length - 1);
  return `${(bytes / 1000 ** power).toFixed(power === 0 ? 0 : 1)} ${UNITS[power] ?? ''}`;
}
