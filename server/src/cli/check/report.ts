import {
  SCHEMA_VERSION,
  type CheckReport,
  type ReportBaseline,
  type ReportCoverage,
  type ReportFinding,
} from '../../../../shared/src/report';
import { witnessed } from '../../../../shared/src/witness-report';
import type { Check } from '../../conventions/check';
import type { Conventions } from '../../conventions/conventions';
import { classOf, survey } from '../../conventions/survey';
import type { NodeId } from '../../project/node';
import type { Severity } from '../../rules/rule';
import type { Analysis } from '../../workspace/analysis';
import type { Baseline } from '../../workspace/comparison/baseline';
import type { CheckClass } from '../../workspace/findings/check-class';
import { Comparison } from '../../workspace/comparison/comparison';
import type { Coverage } from '../../workspace/coverage';
import { canFail, Findings, type Finding } from '../../workspace/findings/findings';
import { withoutOldJudged } from '../../workspace/judged/old-findings';
import { newFindings } from '../../workspace/findings/new-findings';
import {
  checkWholeProject,
  otherGaps,
  withRawParents,
} from '../../workspace/findings/project-checks';
import { reportedGap, reportPlace } from '../../workspace/reported';
import { requireCoverage, type Opened } from '../open';
import type { Outcomes } from './witness';

/** The outcome of checking a project, for each format to print. */
export interface Checked {
  readonly analysis: Analysis;
  readonly coverage: Coverage;
  readonly findings: readonly Finding[];
  readonly suppressed: readonly Finding[];
  readonly checks?: readonly CheckClass[];
  /** The conventions that were asked for, once each. */
  readonly conventions?: readonly Check[];
  readonly baseline?: ReportBaseline | undefined;
  readonly witnesses?: Outcomes;
}

/** With a baseline, only the findings that it lacks are kept. */
export function checkProject(
  opened: Opened,
  baseline?: Baseline,
  conventions?: Conventions,
): Checked {
  const { analysis, nodes } = opened;
  const coverage = requireCoverage(opened);
  const source = new Findings(analysis);
  const comparison = baseline && new Comparison(analysis, baseline.analysis);
  const whole = checkWholeProject(source, comparison, scopeOf(opened));
  const surveyed = conventions && survey(conventions, scopeOf(opened));
  const all = [
    ...nodes.flatMap(({ id }) => source.of(id)),
    ...whole.findings,
    ...(surveyed?.findings ?? []),
  ].sort(inFileOrder);
  const fresh = baseline && newFindings(all, analysis, baseline.analysis, conventions?.elsewhere());
  const shown = fresh ? withoutOldJudged(fresh, analysis, baseline.analysis) : all;
  const findings = shown.filter(isLive);

  return {
    analysis,
    coverage: { ...coverage, gaps: [...coverage.gaps, ...otherGaps(source)] },
    findings,
    suppressed: shown.filter((finding) => !isLive(finding)),
    checks: [...whole.classes, ...(surveyed?.tallies.map(classOf) ?? [])],
    conventions: [...new Set(conventions?.ready().map(({ check }) => check))],
    baseline: baseline && {
      name: baseline.label,
      commit: baseline.commit,
      existing: all.filter(isLive).length - findings.length,
    },
  };
}

/** The severities that reach each gate. */
const GATES = {
  never: [],
  error: ['error'],
  warning: ['error', 'warning'],
  warn: ['error', 'warning'],
  info: ['error', 'warning', 'info'],
} satisfies Record<string, Severity[]>;
export type SeverityGate = keyof typeof GATES;

export function reachesSeverity(
  { findings }: Pick<Checked, 'findings'>,
  gate: SeverityGate,
): boolean {
  return findings.some((finding) => canFail(finding) && isGated(finding.severity, gate));
}

export function isGated(severity: Severity, gate: SeverityGate): boolean {
  const severities: readonly Severity[] = GATES[gate];
  return severities.includes(severity);
}

export function inFileOrder({ place: a }: Finding, { place: b }: Finding): number {
  return a.file === b.file ? a.start - b.start : a.file < b.file ? -1 : 1;
}

export function isLive({ suppressedBy }: Finding): boolean {
  return !suppressedBy;
}

/** The selected nodes, and the sources and seeds that they read. Undefined if all are selected. */
export function scopeOf({ analysis, nodes }: Opened): ReadonlySet<NodeId> | undefined {
  if (nodes.length === analysis.checked().length) return undefined;
  return withRawParents(
    analysis,
    nodes.map(({ id }) => id),
  );
}

export function jsonReport(checked: Checked): CheckReport {
  const { analysis, coverage, findings, suppressed, checks = [], baseline } = checked;
  const reported = (finding: Finding) => reportedFinding(analysis, finding);
  return {
    schemaVersion: SCHEMA_VERSION,
    coverage: reportedCoverage(analysis, coverage),
    findings: findings.map((finding) => ({
      ...reported(finding),
      ...witnessed(checked.witnesses?.get(finding)),
    })),
    suppressed: suppressed.map(reported),
    checks,
    ...(baseline && { baseline }),
  };
}

export function reportedCoverage(
  analysis: Analysis,
  { gaps, ...counts }: Coverage,
): ReportCoverage {
  return {
    ...counts,
    dialect: analysis.project.engine().dialect.name,
    gaps: gaps.map((gap) => reportedGap(analysis, gap)),
  };
}

export function reportedFinding(analysis: Analysis, finding: Finding): ReportFinding {
  const { id, rule, severity, node, place, message, related, suppressedBy, judged } = finding;
  return {
    id,
    rule,
    severity,
    model: node.name,
    ...reportPlace(analysis, place),
    message,
    related: related.map((each) => ({
      ...reportPlace(analysis, each.place),
      message: each.message,
    })),
    ...(suppressedBy && { suppressedBy }),
    ...(judged && { judged }),
  };
}
