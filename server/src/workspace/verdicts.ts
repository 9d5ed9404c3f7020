import type { Fault } from '../project/node';
import { isLogFile } from '../store/appender';
import {
  createVerdictWriter,
  readVerdictLog,
  settleVerdicts,
  verdictsFolder,
  type Author,
  type NewVerdict,
  type VerdictRecord,
  type VerdictWriter,
} from '../store/verdicts';
import { Lines } from '../text/lines';
import type { FileHost } from './disk-host';

/** A project's stored verdicts, as an input of its findings. */
export class Verdicts {
  private readonly stored: (key: undefined) => ReturnType<typeof settleVerdicts>;
  private readonly inForce: (id: string) => VerdictRecord | undefined;
  private readonly writer: VerdictWriter;

  constructor(
    root: string,
    private readonly host: FileHost,
  ) {
    const folder = verdictsFolder(root);
    this.writer = createVerdictWriter(root);
    const log = host.memo((file: string) => readVerdictLog({ file, ...host.saved(file) }));
    this.stored = host.memo(() =>
      settleVerdicts(
        host
          .list(folder)
          .filter(({ name, kind }) => kind === 'file' && isLogFile(name))
          .map(({ name }) => log(`${folder}/${name}`)),
      ),
    );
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
    return this.stored(undefined).faults.map(({ file, line, message }) => ({
      file,
      span: new Lines(this.host.saved(file)?.text ?? '').span(line - 1),
      message,
    }));
  }

  record(verdict: NewVerdict): void {
    this.recordAll([verdict]);
  }

  /** At most one for each subject. The store is read again only after the last. */
  recordAll(verdicts: readonly NewVerdict[]): void {
    // What a label or an agent replaces may lie under a person's verdict.
    const key = ({ subject, by }: NewVerdict) => `${by} ${subject}`;
    const latest = new Map(
      this.standing()
        .toReversed()
        .map((each) => [key(each), each]),
    );
    const files = new Set<string>();
    try {
      for (const each of verdicts) files.add(this.writer.record(each, latest.get(key(each))));
    } finally {
      for (const file of files) this.host.fileChanged(file);
    }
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
