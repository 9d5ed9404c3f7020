import type { DiffReport, ReportChange } from '../../../../shared/src/diff-report';
import { SCHEMA_VERSION } from '../../../../shared/src/report';
import { witnessed } from '../../../../shared/src/witness-report';
import type { Place } from '../../text/span';
import type { ModelChange } from '../../workspace/comparison/comparison';
import { reportedGap, reportPlace } from '../../workspace/reported';
import type { Compared } from './compare';

export function diffReport(compared: Compared): DiffReport {
  const { analysis, baseline, changes, gaps, witnesses } = compared;
  const located = (place: Place | undefined) => place && reportPlace(analysis, place);
  const reported = ({ node, cause, consumers, ...change }: ModelChange): ReportChange => ({
    model: node.name,
    label: node.label,
    kind: change.kind,
    level: change.level,
    column: change.column ?? null,
    message: change.message,
    before: change.before ?? null,
    after: change.after ?? null,
    ...reportPlace(
      analysis,
      cause.place?.file === node.file ? cause.place : { file: node.file, start: 0, end: 0 },
    ),
    cause: { kind: cause.kind, name: cause.label, ...located(cause.place) },
    consumers: consumers.map(({ name, kind, aggregates, place }) => ({
      model: name,
      kind,
      aggregates,
      ...located(place),
    })),
    ...(change.judged && { judged: change.judged }),
  });
  return {
    schemaVersion: SCHEMA_VERSION,
    baseline: { label: baseline.label, commit: baseline.commit ?? null },
    changes: changes.map((change) => ({
      ...reported(change),
      ...witnessed(witnesses?.get(change), -1),
    })),
    gaps: gaps.map((gap) => reportedGap(analysis, gap)),
  };
}
