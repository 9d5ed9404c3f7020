import { SCHEMA_VERSION, type CheckReport, type ReportFinding } from '../../../shared/src/report';
import type { Place } from '../text/span';
import type { Analysis } from '../workspace/analysis';
import { gapOfFault, type Coverage } from '../workspace/coverage';
import { Findings, type Finding } from '../workspace/findings';
import { relativePath, reportPlace } from '../workspace/inventory';
import { requireCoverage, type Opened } from './open';

/** The outcome of checking a project, for each format to print. */
export interface Checked {
  readonly analysis: Analysis;
  readonly coverage: Coverage;
  readonly findings: readonly Finding[];
  readonly suppressed: readonly Finding[];
}

export function checkProject(opened: Opened): Checked {
  const { analysis, nodes } = opened;
  const coverage = requireCoverage(opened);
  const source = new Findings(analysis);
  const all = nodes
    .flatMap(({ id }) => source.of(id))
    .sort(({ place: a }, { place: b }) =>
      a.file === b.file ? a.start - b.start : a.file < b.file ? -1 : 1,
    );
  const faults = [...analysis.project.faults(), ...source.verdicts.faults()];
  return {
    analysis,
    coverage: { ...coverage, gaps: [...coverage.gaps, ...faults.map(gapOfFault)] },
    findings: all.filter((finding) => !finding.suppressedBy),
    suppressed: all.filter((finding) => finding.suppressedBy),
  };
}

export function jsonReport({ analysis, coverage, findings, suppressed }: Checked): CheckReport {
  const located = (place: Place) => reportPlace(analysis, place);
  const reported = ({
    id,
    rule,
    severity,
    node,
    place,
    message,
    related,
    suppressedBy,
  }: Finding): ReportFinding => ({
    id,
    rule,
    severity,
    model: node.name,
    ...located(place),
    message,
    related: related.map((each) => ({ ...located(each.place), message: each.message })),
    ...(suppressedBy && { suppressedBy }),
  });
  const { gaps, ...counts } = coverage;
  return {
    schemaVersion: SCHEMA_VERSION,
    coverage: {
      ...counts,
      dialect: analysis.project.engine().dialect.name,
      gaps: gaps.map(({ file, status, reason, span }) => ({
        path: relativePath(analysis, file),
        status,
        reason,
        ...(span && { range: located({ ...span, file }).range }),
      })),
    },
    findings: findings.map(reported),
    suppressed: suppressed.map(reported),
  };
}
