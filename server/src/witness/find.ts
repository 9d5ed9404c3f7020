import type { WitnessOutcome } from '../../../shared/src/witness';
import type { Comparison, ModelChange } from '../workspace/comparison';
import type { Finding, Findings } from '../workspace/findings';
import type { Database } from './database';

/** Whether rows are sought for a rule's findings. It costs nothing. */
export declare function hasWitnesses(rule: string): boolean;

/** The smallest rows on which execution confirms a finding. */
export declare function witnessOf(
  finding: Finding,
  findings: Findings,
  database: Database,
  signal?: AbortSignal,
): Promise<WitnessOutcome>;

/** The same rows through a model before and after its grain changed. */
export declare function witnessOfChange(
  change: ModelChange,
  comparison: Comparison,
  database: Database,
  signal?: AbortSignal,
): Promise<WitnessOutcome>;
