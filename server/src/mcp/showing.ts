import type { WitnessOutcome } from '../../../shared/src/witness';
import { witnessLines } from '../witness/show/text';
import { isGrainChange } from '../witness/show/witnesses';
import type { Comparison, ModelChange } from '../workspace/comparison/comparison';
import type { Found } from './checking';
import type { Session } from './session';
import type { Line } from './tool';

/** Each takes a few hundred tokens, and an answer must leave the agent room to work. */
const MAX_WITNESSES = 5;

/** The witnesses of one answer. */
export class Showing {
  private shown = 0;

  constructor(
    private readonly session: Session,
    private readonly wanted: boolean,
  ) {}

  finding({ project, finding }: Found): Line[] {
    const { witnesses } = this.session;
    return this.lines((signal) => witnesses.ofFinding(finding, project.findings, signal));
  }

  change(change: ModelChange, comparison: Comparison): Line[] {
    const { witnesses } = this.session;
    if (!isGrainChange(change)) return [];
    return this.lines((signal) => witnesses.ofChange(change, comparison, signal));
  }

  private lines(seek: (signal: AbortSignal) => Promise<WitnessOutcome>): Line[] {
    if (!this.wanted) return [];
    return [
      async (signal) => {
        if (this.shown > MAX_WITNESSES) return [];
        if (this.shown === MAX_WITNESSES) {
          this.shown += 1;
          return ['    … no more witnesses fit: ask with select.'];
        }
        const outcome = await seek(signal);
        if (outcome.kind === 'found') this.shown += 1;
        return witnessLines(outcome).flatMap((line) => (line ? `    ${line}` : []));
      },
    ];
  }
}
