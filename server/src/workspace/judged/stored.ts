import type { Fault } from '../../project/node';
import { createAppender, isLogFile } from '../../store/appender';
import {
  indexJudgments,
  judgmentSchema,
  judgmentsFolder,
  stamped,
  type Judgments,
  type NewJudgment,
} from '../../store/judgments';
import { readLog } from '../../store/log';
import { Lines } from '../../text/lines';
import type { FileHost } from '../disk-host';

/** The answers under `.grainline/`, as an input of the steps that read them. */
export class StoredJudgments {
  /** Whether a family has any answer. A step that reads only this is not run again for more. */
  readonly has: (family: string) => boolean;
  private readonly index: (key: undefined) => Judgments;
  private readonly append: (record: object) => string;

  constructor(
    root: string,
    private readonly host: FileHost,
  ) {
    const folder = judgmentsFolder(root);
    const log = host.memo((file: string) =>
      readLog({ file, text: host.saved(file)?.text ?? '' }, judgmentSchema),
    );
    this.index = host.memo(() =>
      indexJudgments(
        host
          .list(folder)
          .filter(({ name, kind }) => kind === 'file' && isLogFile(name))
          .map(({ name }) => log(`${folder}/${name}`)),
      ),
    );
    this.has = host.memo((family: string) => this.all().families.has(family));
    this.append = createAppender(folder);
  }

  all(): Judgments {
    return this.index(undefined);
  }

  record(judgments: readonly NewJudgment[]): void {
    const files = new Set<string>();
    try {
      for (const record of judgments.map(stamped)) files.add(this.append(record));
    } finally {
      for (const file of files) this.host.fileChanged(file);
    }
  }

  faults(): Fault[] {
    return this.all().faults.map(({ file, line, message }) => ({
      file,
      span: new Lines(this.host.saved(file)?.text ?? '').span(line - 1),
      message,
    }));
  }
}
