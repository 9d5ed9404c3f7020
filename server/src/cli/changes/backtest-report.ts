import { counted } from '../../../../shared/src/counted';
import type {
  BacktestReport,
  ReportCommit,
  ReportEpisode,
} from '../../../../shared/src/diff-report';
import { SCHEMA_VERSION } from '../../../../shared/src/report';
import { bySeverity } from '../../../../shared/src/severity';
import type { Analysis } from '../../workspace/analysis';
import type { Backtest } from '../../workspace/history/backtest';
import type { Commit } from '../../workspace/history/commits';
import type { Episode } from '../../workspace/history/episodes';
import { DEEPEN } from '../../workspace/history/repository';
import { relativePath } from '../../workspace/reported';
import { table } from '../table';
import { colour, highlighted, printable } from '../terminal';

const DAY_MS = 24 * 60 * 60 * 1000;
const OUTCOMES = ['fixed', 'open', 'silenced', 'reassessed', 'removed', 'unreadable'] as const;

export function backtestReport(present: Analysis, result: Backtest): BacktestReport {
  const { commits, skipped, cutBy, episodes } = result;
  const labelled = (commit: Commit | undefined) =>
    commit ? { commit: commit.id, date: commit.date, subject: commit.subject } : null;
  const reported = ({ finding, appeared, ended, ...episode }: Episode): ReportEpisode => ({
    rule: finding.rule,
    severity: finding.severity,
    model: finding.node.name,
    path: relativePath(present, finding.place.file),
    line: episode.line,
    message: finding.message,
    outcome: episode.outcome,
    appeared: labelled(appeared),
    ended: labelled(ended),
    days:
      appeared && ended
        ? Math.max(0, Math.floor((Date.parse(ended.date) - Date.parse(appeared.date)) / DAY_MS))
        : null,
    modelEdited: episode.modelEdited ?? null,
  });
  const all = episodes.map(reported).sort(bySeverity);
  return {
    schemaVersion: SCHEMA_VERSION,
    commits: {
      replayed: commits.length,
      skipped: skipped.length,
      first: labelled(commits[0]),
      last: labelled(commits.at(-1)),
      cutBy: cutBy ?? null,
    },
    fixed: all.filter(({ outcome }) => outcome === 'fixed'),
    unfixed: all.filter(({ outcome }) => outcome !== 'fixed'),
  };
}

export function backtestText({ commits, fixed, unfixed }: BacktestReport): string[] {
  const all = [...fixed, ...unfixed];
  const rows = [...new Set(all.map(({ rule }) => rule))].map((rule) => [
    rule,
    ...OUTCOMES.map((outcome) =>
      String(all.filter((each) => each.rule === rule && each.outcome === outcome).length),
    ),
  ]);
  const { replayed, skipped, first, last, cutBy } = commits;
  const span = first && last ? `, from ${dayOf(first)} to ${dayOf(last)}` : '';
  const result =
    all.length === 0
      ? 'No finding was raised.'
      : `Of ${counted(all.length, 'finding')}, ${fixed.length} ${fixed.length === 1 ? 'was' : 'were'} later fixed.`;
  return [
    ...fixed.flatMap(episodeLines),
    ...(rows.length > 0 ? [...table([['rule', ...OUTCOMES], ...rows]), ''] : []),
    `Replayed ${counted(replayed, 'commit')}${span}. ${result}`,
    ...(skipped > 0
      ? [`In ${counted(skipped, 'commit')}, dbt_project.yml could not be read.`]
      : []),
    ...(cutBy === 'limit' ? ['There are older commits: raise --max-commits to replay them.'] : []),
    ...(cutBy === 'shallow'
      ? [`This clone is shallow, so it may lack older commits. ${DEEPEN}`]
      : []),
  ];
}

function episodeLines(episode: ReportEpisode): string[] {
  const { path, line, severity, rule, message, appeared, ended, days, modelEdited } = episode;
  const label = (commit: ReportCommit) =>
    `${colour.yellow(commit.commit.slice(0, 9))} ${dayOf(commit)} ${printable(commit.subject)}`;
  const notes = [
    ...(days === null ? [] : [days === 0 ? 'within a day' : `after ${counted(days, 'day')}`]),
    ...(modelEdited ? [] : ['by an edit to another file']),
  ];
  const note = notes.length > 0 ? colour.dim(` (${notes.join(', ')})`) : '';
  return [
    `${colour.cyan(printable(`${path}:${line}`))} ${colour.bold(severity)} ${colour.dim(rule)}`,
    `  ${highlighted(message)}`,
    `  appeared ${appeared ? label(appeared) : 'before the first commit replayed'}`,
    ...(ended ? [`  fixed    ${label(ended)}${note}`] : []),
    '',
  ];
}

function dayOf({ date }: ReportCommit): string {
  return date.slice(0, 10);
}
