import { SCHEMA_VERSION } from '../../../../shared/src/report';
import type {
  CheckedVersion,
  VersionCheckReport,
  VersionEdit,
} from '../../../../shared/src/versions-report';
import type { Node } from '../../project/node';
import { applied } from '../../text/edit';
import { Lines } from '../../text/lines';
import type { Analysis } from '../../workspace/analysis';
import { openBaseline } from '../../workspace/comparison/baseline';
import { relativePath } from '../../workspace/reported';
import { planBumps, type Bump, type BumpPlan } from '../../workspace/versions/bump';
import { versionVerdicts, type VersionVerdict } from '../../workspace/versions/owed';
import { statedVersion } from '../../workspace/versions/stated';
import { compareProject } from './compare';
import { EXIT, Refusal } from '../exit';
import { openFromFlags, type ProjectFlags } from '../open';
import { rewrite } from '../rewrite';
import { print, printJson } from '../terminal';
import { versionCheckText } from './version-check-text';

interface VersionCheckFlags extends ProjectFlags {
  readonly baseline: string;
  readonly bump?: boolean;
  readonly write?: boolean;
  readonly onlyVersioned?: boolean;
}

export function runVersionCheck(dir: string | undefined, flags: VersionCheckFlags): void {
  const report = versionCheckReport(dir, flags);
  if (flags.format === 'json') printJson(report);
  else print(versionCheckText(report));
  if (report.models.some(({ status }) => status === 'owed' || status === 'invalid'))
    process.exitCode = EXIT.gated;
}

export function versionCheckReport(
  dir: string | undefined,
  flags: VersionCheckFlags,
): VersionCheckReport {
  const opened = openFromFlags(dir, flags);
  const { analysis } = opened;
  const baseline = openBaseline(analysis, flags.baseline);
  const { changes, gaps } = compareProject(opened, baseline, flags.select);
  const verdicts = versionVerdicts(analysis, baseline.analysis, changes).filter(
    ({ before, after }) => !flags.onlyVersioned || (before ?? after),
  );
  const owed = verdicts.flatMap(({ node, needed }) => (needed ? { node, version: needed } : []));
  const plans = (flags.bump ?? flags.write) ? planBumps(analysis, owed) : [];
  const outcomes = new Map(
    owed.map((wanted, index) => {
      const plan = plans[index];
      return [wanted.node, plan && outcomeOf(analysis, wanted, plan, flags.write === true)];
    }),
  );
  return {
    schemaVersion: SCHEMA_VERSION,
    baseline: flags.baseline,
    models: verdicts.map((each) => ({ ...reported(analysis, each), ...outcomes.get(each.node) })),
    gaps: gaps.map(({ file, status, reason }) => ({
      path: relativePath(analysis, file),
      status,
      reason,
    })),
  };
}

function reported(analysis: Analysis, verdict: VersionVerdict): CheckedVersion {
  const { node, level, status, before, after, needed, changes } = verdict;
  return {
    model: node.label,
    path: relativePath(analysis, node.file),
    level,
    status,
    before: before?.text ?? null,
    after: after?.text ?? null,
    needed: needed ?? null,
    changes: changes.map((change) => ({
      kind: change.kind,
      level: change.level,
      column: change.column ?? null,
      message: change.message,
    })),
  };
}

function outcomeOf(
  analysis: Analysis,
  { node, version }: { node: Node; version: string },
  plan: BumpPlan,
  write: boolean,
): Partial<CheckedVersion> {
  if ('obstacle' in plan) return plan;
  const edit = editedLines(analysis, plan);
  if (!write) return { edit };
  try {
    rewrite(plan.file, plan.before, applied(plan.before ?? '', [plan.edit]));
  } catch (error) {
    if (error instanceof Refusal) return { edit, obstacle: error.message.replace(/\.$/, '') };
    throw error;
  }
  analysis.host.fileChanged(plan.file);
  return statedVersion(analysis, node)?.text === version
    ? { edit, status: 'bumped', after: version }
    : { edit, obstacle: `${edit.path} was written, but dbt would not take the version from it` };
}

function editedLines(analysis: Analysis, { file, before, edit }: Bump): VersionEdit {
  const linesOf = (text: string) => {
    const lines = new Lines(text);
    return Array.from({ length: lines.count }, (_, index) => lines.line(index));
  };
  const [removed, added] = [linesOf(before ?? ''), linesOf(applied(before ?? '', [edit]))];
  while (removed.length > 0 && removed.at(-1) === added.at(-1)) {
    removed.pop();
    added.pop();
  }
  const first = added.findIndex((line, index) => line !== removed[index]);
  return {
    path: relativePath(analysis, file),
    creates: before === undefined,
    line: first + 1,
    removed: removed.slice(first),
    added: added.slice(first),
  };
}
