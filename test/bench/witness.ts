import path from 'node:path';
import { Engine } from '../../server/src/witness/engine/engine';
import { hasWitnesses, witnessOf } from '../../server/src/witness/find';
import { Findings, type Finding } from '../../server/src/workspace/findings/findings';
import type { WitnessOutcome } from '../../shared/src/witness';
import { projectsUnder } from './projects';
import { percent, type Row } from './table';

export interface WitnessOptions {
  /** The folder of the built engine. */
  readonly engine: string;
  /** Leaves out the findings that are only information. */
  readonly serious?: boolean;
  /** Takes one model in this many, of each project. */
  readonly every: number;
}

interface Attempt {
  readonly finding: Finding;
  readonly outcome: WitnessOutcome;
  /** Of the search alone: the model has been analysed by then. */
  readonly milliseconds: number;
}

/** How many findings are shown on rows, by rule. Those that are not go to standard error. */
export async function measureWitnesses(
  folders: readonly string[],
  { engine, serious, every }: WitnessOptions,
): Promise<Row[]> {
  const database = new Engine({ folder: path.resolve(engine) });
  const isTaken = ({ rule, severity }: Finding) =>
    hasWitnesses(rule) && !(serious && severity === 'info');
  const attempts: Attempt[] = [];
  try {
    for (const { name, analysis } of projectsUnder(folders)) {
      const findings = new Findings(analysis);
      for (const { id } of analysis.checked().filter((_, index) => index % every === 0)) {
        for (const finding of findings.of(id).filter(isTaken)) {
          // The engine starts, or starts again after a rest, outside the time.
          await database.run('select 1');
          const start = performance.now();
          const outcome = await witnessOf(finding, findings, database);
          attempts.push({ finding, outcome, milliseconds: performance.now() - start });
          if (outcome.kind === 'found') continue;
          const line = analysis.lines(finding.place.file).lineAt(finding.place.start) + 1;
          console.error(`${name} ${finding.node.name}:${line} ${finding.rule}: ${outcome.reason}`);
        }
      }
    }
  } finally {
    await database.close();
  }
  return tableOf(attempts);
}

function tableOf(attempts: readonly Attempt[]): Row[] {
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
