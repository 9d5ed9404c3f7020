import { counted } from '../../shared/src/counted';
import type { Gap, ProjectStatus } from '../../shared/src/protocol';
import { coverageOf, describeCoverage, describeRead } from './coverage';

/** `running` begins with the server's first status. */
export type Phase = 'starting' | 'running' | 'stopped';

export interface StatusSummary {
  /** The name of one of the editor's icons. */
  readonly icon: string;
  /** Holds none of the user's text. */
  readonly text: string;
  /** Plain text. */
  readonly tooltip: string;
  readonly broken: boolean;
}

/** What the status bar says. `activeGap` is the gap in the file being edited, if it has one. */
export function summarise(
  phase: Phase,
  projects: readonly ProjectStatus[],
  activeGap: Gap | undefined,
): StatusSummary {
  if (phase === 'starting') {
    return { icon: 'loading~spin', text: 'starting', tooltip: 'Starting', broken: false };
  }
  if (phase === 'stopped') {
    return { icon: 'error', text: 'stopped', tooltip: 'Click to restart', broken: true };
  }
  if (projects.length === 0) {
    const tooltip = 'No dbt_project.yml was found in this workspace';
    return { icon: 'circle-slash', text: 'no dbt project', tooltip, broken: false };
  }
  const tooltip = projects.map(describeProject).join('\n');
  const broken = projects.some((project) => project.fault);
  if (activeGap) {
    const what = activeGap.status === 'unread' ? 'cannot read this file' : 'file read in part';
    const where = activeGap.range ? ` at line ${activeGap.range.start.line + 1}` : '';
    const icon = activeGap.status === 'unread' ? 'warning' : 'info';
    return { icon, text: what + where, tooltip: `${activeGap.reason}\n\n${tooltip}`, broken };
  }
  if (broken) return { icon: 'error', text: 'cannot read a project', tooltip, broken };
  const coverage = coverageOf(projects);
  const settled = coverage.read === coverage.models ? 'check' : 'info';
  const icon = coverage.pending > 0 ? 'loading~spin' : settled;
  return { icon, text: describeRead(coverage), tooltip, broken };
}

/** "3 contract changes, 1 major". Those of no level ask for no attention, and are not counted. */
export function summariseChanges(projects: readonly ProjectStatus[]) {
  const sum = (level: 'major' | 'minor') =>
    projects.reduce((total, { changes }) => total + (changes?.[level] ?? 0), 0);
  const [major, minor] = [sum('major'), sum('minor')];
  const count = major + minor;
  const text =
    major > 0 && minor > 0
      ? `${counted(count, 'contract change')}, ${major.toLocaleString('en')} major`
      : counted(count, `${major > 0 ? 'major' : 'minor'} contract change`);
  return { count, major, text };
}

function describeProject(project: ProjectStatus): string {
  if (project.fault) return `${project.name}: ${project.fault.message}`;
  const guessed = project.dialectStated ? '' : ', assumed: set dialect in grainline.yml';
  return `${project.name} (${project.dialect}${guessed}): ${describeCoverage(project)}`;
}
