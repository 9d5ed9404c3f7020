import { counted } from '../../../../shared/src/counted';
import { SCHEMA_VERSION } from '../../../../shared/src/report';
import type { ReportedStamp, VersionStampsReport } from '../../../../shared/src/versions-report';
import { relativePath, reportPlace } from '../../workspace/reported';
import { stampLine, stampsOf } from '../../workspace/versions/stamps';
import {
  openFromFlags,
  requireCoverage,
  warnOfBrokenFiles,
  type Opened,
  type ProjectFlags,
} from '../open';
import { reportedCoverage } from '../check/report';
import { table } from '../table';
import { colour, highlighted, print, printable, printJson } from '../terminal';

export function runVersionStamps(
  dir: string | undefined,
  flags: ProjectFlags & { readonly recommend?: boolean },
): void {
  const opened = openFromFlags(dir, flags);
  warnOfBrokenFiles(opened.analysis);
  const report = stampsReport(opened, flags.recommend === true);
  if (flags.format === 'json') printJson(report);
  else print(stampsText(report));
}

export function stampsReport(opened: Opened, recommend: boolean): VersionStampsReport {
  const { analysis, nodes } = opened;
  const coverage = reportedCoverage(analysis, requireCoverage(opened));
  return {
    schemaVersion: SCHEMA_VERSION,
    coverage,
    models: stampsOf(analysis, nodes).map((stamp) => {
      const { node, materialized, status, version, column, literal, place } = stamp;
      const lacks = status === 'missing' || status === 'mismatch';
      return {
        model: node.label,
        path: relativePath(analysis, node.file),
        materialized,
        status,
        version: version?.text ?? null,
        column: column ?? null,
        literal: literal ?? null,
        ...(place?.file === node.file && { range: reportPlace(analysis, place).range }),
        ...(recommend && lacks && { recommendation: stampLine(stamp) }),
      };
    }),
  };
}

export function stampsText({ models }: VersionStampsReport): string[] {
  const having = (wanted: ReportedStamp['status']) =>
    models.filter(({ status }) => status === wanted);
  const [stale, missing, unknown] = [having('mismatch'), having('missing'), having('unknown')];
  const section = (heading: string, lines: readonly string[]) =>
    lines.length > 0 ? [colour.bold(heading), ...lines, ''] : [];
  const incremental = missing.filter(({ materialized }) => materialized === 'incremental').length;
  const tally = [
    `${having('stamped').length} of ${counted(models.length, 'model')} stamped`,
    `${missing.length} not (${incremental} incremental)`,
    stale.length > 0 && `${stale.length} stamped wrongly`,
    unknown.length > 0 && `${unknown.length} unknown`,
  ];
  const advice = adviceText(missing);
  const hint =
    missing.length > 0 && advice.length === 0 ? ' --recommend prints the line to add.' : '';
  return [
    ...section('Stamps that disagree with meta.version', stale.flatMap(staleText)),
    ...section('No column says which logic wrote the rows', table(missing.map(rowOf))),
    ...section('Not all columns could be read', table(unknown.map(rowOf))),
    ...advice,
    `${tally.filter(Boolean).join(', ')}.${hint}`,
  ];
}

function rowOf({ model, materialized, version, path, column }: ReportedStamp): string[] {
  const note = column === null ? '' : ` (\`${column}\` is made from a parent's data)`;
  return [model, materialized, version ?? 'no version', path + note].map(highlighted);
}

function staleText(stamp: ReportedStamp): string[] {
  const { path, range, column, literal, version, recommendation } = stamp;
  const isBare = Number(literal) === Number(version);
  const message = `\`${column ?? ''}\` is ${literal ?? ''}, and meta.version is ${version ?? ''}.`;
  const cause = isBare ? ' Put the version in quotes, or dbt reads it as a number.' : '';
  return [
    `  ${colour.cyan(printable(`${path}:${range?.start.line ?? 1}:`))} ${highlighted(message + cause)}`,
    ...(recommendation ? [`    Write instead: ${printable(recommendation)}`] : []),
  ];
}

/** Most models take the same line, which is told once. */
function adviceText(missing: readonly ReportedStamp[]): string[] {
  const lines = new Map<string, string[]>();
  for (const { recommendation, model } of missing)
    if (recommendation) lines.set(recommendation, [...(lines.get(recommendation) ?? []), model]);
  if (lines.size === 0) return [];
  const grows = missing.some(({ materialized }) => materialized === 'incremental');
  return [
    ...[...lines].flatMap(([line, [model = '', another]]) => [
      `Add to the final select of ${another === undefined ? printable(model) : lines.size > 1 ? 'each model not named here' : 'each'}:`,
      `  ${colour.green(printable(line))}`,
    ]),
    ...(grows
      ? ["An incremental model needs on_schema_change='append_new_columns', or a full refresh."]
      : []),
    '',
  ];
}
