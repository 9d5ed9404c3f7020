import type { WitnessOutcome } from '../../../../shared/src/witness';
import type { Comparison, ModelChange } from '../../workspace/comparison/comparison';
import type { Finding, Findings } from '../../workspace/findings/findings';
import type { Database } from '../database';
import { Engine } from '../engine/engine';

/**
 * Seeks witnesses for a front end. Nothing is loaded until the first is asked for. A search rejects
 * only when it is cancelled, or when DuckDB cannot start.
 */
export class Witnesses {
  constructor(private readonly database: Database = new Engine()) {}

  async ofFinding(
    finding: Finding,
    findings: Findings,
    signal?: AbortSignal,
  ): Promise<WitnessOutcome> {
    const { hasWitnesses, witnessOf } = await import('../find');
    if (hasWitnesses(finding.rule)) await this.start();
    return witnessOf(finding, findings, this.database, signal);
  }

  async ofChange(
    change: ModelChange,
    comparison: Comparison,
    signal?: AbortSignal,
  ): Promise<WitnessOutcome> {
    const { witnessOfChange } = await import('../find');
    await this.start();
    return witnessOfChange(change, comparison, this.database, signal);
  }

  close(): Promise<void> {
    return this.database.close();
  }

  /** So that a slow start uses none of a search's time, and a failed one is not "no witness". */
  private async start(): Promise<void> {
    await this.database.run('select 1');
  }
}

/** Whether rows are sought for a change. */
export function isGrainChange({ kind }: Pick<ModelChange, 'kind'>): boolean {
  return kind === 'grain_changed';
}
