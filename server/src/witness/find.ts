import { messageOf } from '../../../shared/src/message-of';
import type { WitnessOutcome } from '../../../shared/src/witness';
import { quoted } from '../facts/evidence';
import type { Comparison, ModelChange } from '../workspace/comparison/comparison';
import type { Finding, Findings } from '../workspace/findings/findings';
import { CHECKS } from './checks/catalogue';
import type { Database } from './database';
import { proveGrainChange } from './grain-change';
import { prove } from './prove';
import type { Budget } from './search';
import { suspectOf } from './suspect';

/** The number of trials is bounded too, so only a very large model meets this limit. */
const TIME_LIMIT_MS = 20_000;

/** Whether rows are sought for a rule's findings. It costs nothing. */
export function hasWitnesses(rule: string): boolean {
  return CHECKS.has(rule);
}

/** The smallest rows on which execution confirms a finding. It rejects only if it is cancelled. */
export async function witnessOf(
  finding: Finding,
  findings: Findings,
  database: Database,
  signal?: AbortSignal,
): Promise<WitnessOutcome> {
  const claims = CHECKS.get(finding.rule);
  if (!claims)
    return { kind: 'uncovered', reason: `No rows are sought for ${quoted(finding.rule)}.` };
  return inTurn(database, signal, async (budget) => {
    const suspect = suspectOf(finding, findings.analysis);
    if (!suspect) return { kind: 'none', reason: 'The model has changed since this was found.' };
    return prove(suspect, claims, database, budget);
  });
}

/** The same rows through a model before and after its grain changed. */
export async function witnessOfChange(
  change: ModelChange,
  comparison: Comparison,
  database: Database,
  signal?: AbortSignal,
): Promise<WitnessOutcome> {
  if (change.kind !== 'grain_changed')
    return { kind: 'uncovered', reason: 'Rows are sought only for a change of grain.' };
  const origin = change.follows?.kind === 'grain_changed' ? change.follows : change;
  const outcome = await inTurn(database, signal, (budget) =>
    proveGrainChange(origin, comparison, database, budget),
  );
  if (outcome.kind !== 'found' || origin === change) return outcome;
  const { witness } = outcome;
  const own = `These are the rows of ${quoted(origin.node.label)}, where the change starts.`;
  const note = witness.note ? `${own} ${witness.note}` : own;
  return { kind: 'found', witness: { ...witness, whole: false, note } };
}

const turns = new WeakMap<Database, Promise<unknown>>();

/** Searches load tables of the same names, so one database serves one at a time. */
function inTurn(
  database: Database,
  signal: AbortSignal | undefined,
  seek: (budget: Budget) => Promise<WitnessOutcome>,
): Promise<WitnessOutcome> {
  const run = async (): Promise<WitnessOutcome> => {
    signal?.throwIfAborted();
    try {
      return await seek({ signal, deadline: performance.now() + TIME_LIMIT_MS });
    } catch (error) {
      signal?.throwIfAborted();
      return { kind: 'none', reason: `The search for rows failed: ${messageOf(error)}` };
    }
  };
  const outcome = (turns.get(database) ?? Promise.resolve()).then(run, run);
  turns.set(database, outcome);
  return outcome;
}
