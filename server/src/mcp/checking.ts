import { grouped } from '../../../shared/src/grouped';
import { counted } from '../../../shared/src/counted';
import { bySeverity } from '../../../shared/src/severity';
import type { NodeId } from '../project/node';
import type { Comparison } from '../workspace/comparison/comparison';
import { gapOfFault } from '../workspace/coverage';
import type { Finding } from '../workspace/findings/findings';
import { checkWholeProject, withRawParents } from '../workspace/findings/project-checks';
import { settingsFaults } from '../workspace/settings-faults';
import { ToolError } from './answer';
import { faultText, unreadOf, type Unread } from './gaps';
import type { ServedProject, Session } from './session';

const MAX_RELATED = 2;

export interface Found {
  readonly project: ServedProject;
  readonly finding: Finding;
}

/**
 * The projects that can be analysed, and what is wrong with the rest. Settings that `check` would
 * refuse stop a project here too, as the defaults in their place would give other findings.
 */
export function usableProjects(session: Session, name: string | undefined) {
  const broken: Unread[] = [];
  const usable = session.projects(name).filter(({ analysis }) => {
    const fatal = analysis.project.fatalFault();
    const faults = fatal ? [fatal] : settingsFaults(analysis);
    broken.push(...faults.map((fault) => unreadOf(session, analysis, gapOfFault(fault))));
    return faults.length === 0;
  });
  if (usable.length > 0) return { usable, broken };
  throw new ToolError(['Mend this first:', ...broken.map(({ text }) => text)].join('\n'));
}

/** What `check` finds in some nodes (default: all) and the sources that they read, suppressed or not. */
export function* findingsIn(
  { analysis, findings }: ServedProject,
  only: ReadonlySet<NodeId> | undefined,
  comparison: Comparison | undefined,
): Generator<void, Finding[]> {
  const nodes = analysis.checked().filter(({ id }) => only?.has(id) ?? true);
  for (const { id } of nodes) yield* analysis.prepare(id);
  const ids = nodes.map(({ id }) => id);
  const scope = only && new Set([...only, ...withRawParents(analysis, ids)]);
  return [
    ...nodes.flatMap(({ id }) => findings.of(id)),
    ...checkWholeProject(findings, comparison, scope).findings,
  ];
}

/** The most severe first, and once each where projects share a package. */
export function ranked(found: readonly Found[]): Found[] {
  const distinct = grouped(found, ({ finding: { place, rule, message } }) =>
    [place.file, place.start, rule, message].join('\n'),
  );
  return [...distinct.values()]
    .map(([first]) => first)
    .sort((a, b) => bySeverity(a.finding, b.finding));
}

export function tallyOf(found: readonly Found[]): string {
  const of = (severity: string) =>
    found.filter(({ finding }) => finding.severity === severity).length;
  return `${counted(of('error'), 'error')}, ${counted(of('warning'), 'warning')}, ${of('info')} info`;
}

export function findingLines(
  session: Session,
  { project: { analysis }, finding }: Found,
): string[] {
  const { severity, rule, place, message, related } = finding;
  return [
    `${severity} ${rule} ${session.where(analysis, place)}: ${message}`,
    ...related
      .slice(0, MAX_RELATED)
      .map(
        (each) => `  ${faultText(session, analysis, { ...each, ...each.place, span: each.place })}`,
      ),
  ];
}
