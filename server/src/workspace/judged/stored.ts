import type { Fault } from '../../project/node';
import { createAppender } from '../../store/appender';
import {
  indexJudgments,
  judgmentSchema,
  judgmentsFolder,
  stamped,
  type Judgments,
  type NewJudgment,
} from '../../store/judgments';
import type { FileHost } from '../files/disk-host';
import { logsIn, placedFaults } from '../files/stored-log';

/** The answers under `.grainline/`, as an input of the steps that read them. */
export class StoredJudgments {
  /** Whether a family has any answer. A step that reads only this is not run again for more. */
  readonly has: (family: string) => boolean;
  private readonly index: (key: undefined) => Judgments;
  private readonly append: (records: readonly object[]) => string;

  constructor(
    root: string,
    private readonly host: FileHost,
  ) {
    const folder = judgmentsFolder(root);
    const logs = logsIn(folder, judgmentSchema, host);
    this.index = host.memo(() => indexJudgments(logs()));
    this.has = host.memo((family: string) => this.all().families.has(family));
    this.append = createAppender(folder);
  }

  all(): Judgments {
    return this.index(undefined);
  }

  record(judgments: readonly NewJudgment[]): void {
    if (judgments.length > 0) this.host.fileChanged(this.append(judgments.map(stamped)));
  }

  faults(): Fault[] {
    return placedFaults(this.all().faults, this.host);
  }
}
