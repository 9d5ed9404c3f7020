import { hasWitnesses, witnessOf } from '../../server/src/witness/find';
import type { Database } from '../../server/src/witness/database';
import type { Analysis } from '../../server/src/workspace/analysis';
import { Findings, type Finding } from '../../server/src/workspace/findings';
import type { WitnessOutcome } from '../../shared/src/witness';
import { projectsUnder } from './projects';
import { percent, type Row } from './table';

export interface Attempt {
  readonly project: string;
  readonly finding: Finding;
  readonly line: number;
  readonly outcome: WitnessOutcome;
  readonly milliseconds: number;
}

/** How many findings are shown on rows, by rule. Those that are not go to standard error. */
export async function measureWitnesses(
  folders: readonly string[],
  database: Database,
): Promise<Row[]> {
  await database.run('select 1');
  const attempts: Attempt[] = [];
  for (const { name, analysis } of projectsUnder(folders)) {
    for await (const attempt of attemptsIn(name, analysis, database)) {
      const { finding, line, outcome } = attempt;
      attempts.push(attempt);
      if (outcome.kind !== 'found')
        console.error(`${name} ${finding.node.name}:${line} ${finding.rule}: ${outcome.reason}`);
    }
  }
  return tableOf(attempts);
}

/** The time is that of the search alone: the model has been analysed by then. */
export async function* attemptsIn(
  project: string,
  analysis: Analysis,
  database: Database,
  nodes = analysis.checked(),
): AsyncGenerator<Attempt> {
  const findings = new Findings(analysis);
  for (const { id } of nodes) {
    for (const finding of findings.of(id).filter(({ rule }) => hasWitnesses(rule))) {
      const start = performance.now();
      const outcome = await witnessOf(finding, findings, database);
      const milliseconds = performance.now() - start;
      const line = analysis.lines(finding.place.file).lineAt(finding.place.start) + 1;
      yield { project, finding, line, outcome, milliseconds };
    }
  }
}

export function tableOf(attempts: readonly Attempt[]): Row[] {
  const rules = [...new Set(attempts.map(({ finding }) => finding.rule))].sort();
  const rowOf = (rule: string, own: readonly Attempt[]): Row => {
    const found = own.flatMap(({ outcome }) => (outcome.kind === 'found' ? [outcome.witness] : []));
    const times = own.map(({ milliseconds }) => milliseconds).sort((a, b) => a - b);
    const at = (share: number) => Math.round(times[Math.floor(times.length * share)] ?? 0);
    return {
      rule,
      findings: own.length,
      'with a witness': percent(found.length, own.length),
      'on the whole model': percent(found.filter(({ whole }) => whole).length, own.length),
      'median ms': at(0.5),
      'p90 ms': at(0.9),
    };
  };
  const of = (rule: string) => attempts.filter(({ finding }) => finding.rule === rule);
  return [...rules.map((rule) => rowOf(rule, of(rule))), rowOf('all', attempts)];
}
