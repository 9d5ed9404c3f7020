import type { Fault } from '../project/node';
import { isLogFile } from '../store/appender';
import {
  createVerdictWriter,
  readVerdicts,
  verdictsFolder,
  type NewVerdict,
  type VerdictRecord,
  type VerdictWriter,
} from '../store/verdicts';
import { Lines } from '../text/lines';
import type { FileHost } from './disk-host';

/** A project's stored verdicts, as an input of its findings. */
export class Verdicts {
  private readonly stored: (key: undefined) => ReturnType<typeof readVerdicts>;
  private readonly inForce: (id: string) => VerdictRecord | undefined;
  private writer: VerdictWriter | undefined;

  constructor(
    private readonly root: string,
    private readonly host: FileHost,
  ) {
    const folder = verdictsFolder(root);
    this.stored = host.memo(() =>
      readVerdicts(
        host
          .list(folder)
          .filter(({ name, kind }) => kind === 'file' && isLogFile(name))
          .map(({ name }) => ({
            file: `${folder}/${name}`,
            text: host.saved(`${folder}/${name}`)?.text ?? '',
          })),
      ),
    );
    this.inForce = host.memo((id: string) => this.stored(undefined).inForce.get(id), {
      equal: (a, b) => a?.id === b?.id,
    });
  }

  /** The verdict on a finding, unless its evidence has changed since. */
  on({
    id,
    evidence,
  }: {
    readonly id: string;
    readonly evidence: string;
  }): VerdictRecord | undefined {
    const verdict = this.inForce(id);
    return verdict?.evidence === evidence ? verdict : undefined;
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
    this.write((writer) => writer.record(verdict, this.inForce(verdict.subject)));
  }

  undo(id: string): void {
    const verdict = this.inForce(id);
    if (verdict) this.write((writer) => writer.undo(verdict, 'human'));
  }

  private write(append: (writer: VerdictWriter) => string): void {
    this.writer ??= createVerdictWriter(this.root);
    this.host.fileChanged(append(this.writer));
  }
}
