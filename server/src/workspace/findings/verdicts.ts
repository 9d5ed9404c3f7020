import type { Fault } from '../../project/node';
import {
  createVerdictWriter,
  recordSchema,
  settleVerdicts,
  verdictsFolder,
  type Author,
  type NewVerdict,
  type VerdictRecord,
  type VerdictWriter,
} from '../../store/verdicts';
import type { FileHost } from '../files/disk-host';
import { logsIn, placedFaults } from '../files/stored-log';

/** A project's stored verdicts, as an input of its findings. */
export class Verdicts {
  private readonly stored: (key: undefined) => ReturnType<typeof settleVerdicts>;
  private readonly inForce: (id: string) => VerdictRecord | undefined;
  private readonly writer: VerdictWriter;

  constructor(
    root: string,
    private readonly host: FileHost,
  ) {
    this.writer = createVerdictWriter(root);
    const logs = logsIn(verdictsFolder(root), recordSchema, host);
    this.stored = host.memo(() => settleVerdicts(logs()));
    this.inForce = host.memo((id: string) => this.stored(undefined).inForce.get(id), {
      equal: (a, b) => a?.id === b?.id,
    });
  }

  /** The verdict on a finding or a judgment, unless its evidence or its answer has changed since. */
  on({ id, evidence, answer }: Subject): VerdictRecord | undefined {
    const verdict = this.inForce(id);
    const sameAnswer = answer === undefined || (verdict?.answer ?? answer) === answer;
    return verdict?.evidence === evidence && sameAnswer ? verdict : undefined;
  }

  /** The verdict in force on each subject, lapsed or not. */
  all(): VerdictRecord[] {
    return [...this.stored(undefined).inForce.values()];
  }

  /** Every verdict that is not undone. Each comes before those that it overrules. */
  standing(): readonly VerdictRecord[] {
    return this.stored(undefined).standing;
  }

  faults(): Fault[] {
    return placedFaults(this.stored(undefined).faults, this.host);
  }

  record(verdict: NewVerdict): void {
    this.recordAll([verdict]);
  }

  /** At most one for each subject. */
  recordAll(verdicts: readonly NewVerdict[]): void {
    if (verdicts.length === 0) return;
    // What a label or an agent replaces may lie under a person's verdict.
    const key = ({ subject, by }: NewVerdict) => `${by} ${subject}`;
    const latest = new Map(
      this.standing()
        .toReversed()
        .map((each) => [key(each), each]),
    );
    const records = verdicts.map((each) => ({ ...each, replaces: latest.get(key(each))?.id }));
    this.host.fileChanged(this.writer.record(records));
  }

  /** A person withdraws the verdict in force on a subject. */
  undo(id: string): void {
    const verdict = this.inForce(id);
    if (verdict) this.withdraw(verdict, 'human');
  }

  withdraw(verdict: VerdictRecord, by: Author): void {
    this.host.fileChanged(this.writer.undo(verdict, by));
  }
}

interface Subject {
  readonly id: string;
  readonly evidence: string;
  readonly answer?: string | undefined;
}
