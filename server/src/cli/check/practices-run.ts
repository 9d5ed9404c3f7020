import {
  PRACTICE_CLASSES,
  type PracticesReport,
  type ReportedPractice,
} from '../../../../shared/src/practices-report';
import { SCHEMA_VERSION } from '../../../../shared/src/report';
import type { NodeId } from '../../project/node';
import { didYouMean } from '../../text/nearest';
import type { Analysis } from '../../workspace/analysis';
import { atOnce } from '../../workspace/at-once';
import { Findings } from '../../workspace/findings/findings';
import { withRawParents } from '../../workspace/findings/project-checks';
import { PRACTICES, rowsOf, type Breach } from '../../workspace/practices/breaches';
import { coverageTotals } from '../../workspace/practices/coverage';
import { Dag } from '../../workspace/practices/dag';
import { exceptionsOf, strayExceptions } from '../../workspace/practices/exceptions';
import { isWithin, practiceFindings } from '../../workspace/practices/findings';
import { mayBeClassed, type Practice } from '../../workspace/practices/practice';
import { preparePractices } from '../../workspace/practices/prepare';
import { ranked, type Ranked } from '../../workspace/practices/ranking';
import { setupOf } from '../../workspace/practices/setup';
import { fctName } from '../../workspace/practices/tables';
import { EXIT, Refusal } from '../exit';
import {
  faultText,
  openFromFlags,
  warnOfBrokenFiles,
  type Opened,
  type ProjectFlags,
} from '../open';
import { practicesText } from './practices-text';
import { isLive, reachesSeverity, reportedFinding, type SeverityGate } from './report';
import { print, printJson, warn } from '../terminal';

export interface PracticesFlags extends ProjectFlags {
  readonly only?: string;
  readonly all?: boolean;
  readonly failOn?: SeverityGate;
  readonly fail: boolean;
}

export function runPractices(dir: string | undefined, flags: PracticesFlags): void {
  const names = flags.only === undefined ? PRACTICE_CLASSES : namesIn(flags.only);
  const opened = openFromFlags(dir, flags);
  const { analysis } = opened;
  const { faults } = setupOf(analysis, undefined);
  if (faults.length > 0) throw new Refusal(faults.map((it) => faultText(analysis, it)).join('\n'));

  const practices = PRACTICES.filter((it) =>
    names.some((name) => name === it.text.name || mayBeClassed(it, name)),
  );
  const only = flags.select === undefined ? undefined : scopeOf(opened, flags.select);
  const isMeant = (breach: Breach) =>
    names.some((name) => name === breach.raised.rule || name === breach.basis.class) &&
    isWithin(breach, only);
  atOnce(preparePractices(analysis, practices));
  const { found, failures } = practiceFindings(new Findings(analysis), practices, isMeant);
  const [failure] = failures;
  if (failure) throw new Refusal(`${failure.rule} could not be run: ${failure.reason}`);
  warnOfBrokenFiles(analysis);
  warnOfExceptions(analysis, practices);

  const all = ranked(found, analysis);
  const report = reportOf(all, practices, only, analysis);
  if (flags.format === 'json') printJson(report);
  else print(practicesText(report, flags.all === true || flags.only !== undefined));
  const findings = all.map(({ finding }) => finding).filter(isLive);
  const gate = flags.failOn ?? analysis.project.settings().fail_on;
  if (flags.fail && reachesSeverity({ findings }, gate)) process.exitCode = EXIT.gated;
}

function namesIn(given: string): readonly string[] {
  const known = [...PRACTICE_CLASSES, ...PRACTICES.map(({ text }) => text.name)];
  const names = given.split(',').map((name) => name.trim());
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return names;
  throw new Refusal(`--only: "${unknown}" is no class or practice.${didYouMean(unknown, known)}`);
}

/** The selected nodes, and the sources and seeds that they read. */
function scopeOf({ analysis }: Opened, selector: string): ReadonlySet<NodeId> {
  const picked = analysis.project.select(selector);
  return withRawParents(analysis, 'nodes' in picked ? [...picked.nodes] : []);
}

function warnOfExceptions(analysis: Analysis, practices: readonly Practice[]): void {
  const exceptions = exceptionsOf(analysis, undefined);
  const rows = practices.flatMap((practice) => rowsOf(analysis, practice).all);
  for (const fault of [...exceptions.faults, ...strayExceptions(rows, exceptions)])
    warn(faultText(analysis, fault));
}

function reportOf(
  all: readonly Ranked[],
  practices: readonly Practice[],
  only: ReadonlySet<NodeId> | undefined,
  analysis: Analysis,
): PracticesReport {
  const dag = Dag.of(analysis, undefined);
  const isMeant = ({ id }: { readonly id: NodeId }) => only?.has(id) ?? true;
  const reported = all.map(({ finding, basis, reach }): ReportedPractice => ({
    ...reportedFinding(analysis, finding),
    subject: finding.node.label,
    ...basis,
    reach,
  }));
  const excepted = practices
    .map((practice) => rowsOf(analysis, practice))
    .map((rows) =>
      [rows.all, rows.kept].map((some) => some.filter((it) => isMeant(it.subject)).length),
    )
    .reduce((sum, [before = 0, after = 0]) => sum + before - after, 0);
  const doubtful = dag
    .subjects('model', 'snapshot', 'source', 'exposure')
    .filter(isMeant)
    .flatMap(({ id, label, doubts }) => {
      const { status, gap } = analysis.digest(id);
      const unread = status === 'unread' ? gap?.reason : undefined;
      const reason =
        doubts.nodes ?? doubts.properties ?? doubts.config ?? doubts.relation ?? unread;
      return reason === undefined ? [] : { name: label, reason };
    });
  return {
    schemaVersion: SCHEMA_VERSION,
    findings: reported.filter(({ suppressedBy }) => !suppressedBy),
    suppressed: reported.filter(({ suppressedBy }) => suppressedBy),
    ...coverageTotals(dag, only),
    disabled: dag.setup.disabled.map(fctName),
    excepted,
    doubtful,
  };
}
