import { z } from 'zod';
import { createAppender, newId, STORE_FOLDER } from './appender';
import { FORMAT_VERSION, type Log, type LogFault } from './log';

export interface Verdicts {
  /** By subject. A verdict has lapsed if its `evidence` is not the finding's present hash. */
  readonly inForce: ReadonlyMap<string, VerdictRecord>;
  /** Every verdict that is not undone, overruled ones too. Each comes before those it overrules. */
  readonly standing: readonly VerdictRecord[];
  readonly faults: readonly LogFault[];
}

/** The result does not depend on the order of files or lines, nor on a line being repeated. */
export function settleVerdicts(logs: readonly Log<StoredRecord>[]): Verdicts {
  const records = logs.flatMap((log) => log.records);
  const undone = new Set(
    records.flatMap((record) => (record.type === 'undo' ? record.undoes : [])),
  );
  const standing = records
    .filter((record) => record.type === 'verdict')
    .filter((record) => !undone.has(record.id));
  const replaced = new Set(standing.flatMap((record) => record.replaces ?? []));

  const precedence = (a: VerdictRecord, b: VerdictRecord): number =>
    AUTHORITY[a.by] - AUTHORITY[b.by] ||
    Number(replaced.has(b.id)) - Number(replaced.has(a.id)) ||
    Date.parse(a.at) - Date.parse(b.at) ||
    (a.id > b.id ? 1 : -1);
  const ranked = [...new Map(standing.map((record) => [record.id, record])).values()].sort((a, b) =>
    precedence(b, a),
  );
  const inForce = new Map(ranked.toReversed().map((record) => [record.subject, record]));
  return { inForce, standing: ranked, faults: logs.flatMap((log) => log.faults) };
}

export function verdictsFolder(root: string): string {
  return `${root}/${STORE_FOLDER}/verdicts`;
}

export type NewVerdict = Omit<VerdictRecord, 'v' | 'type' | 'id' | 'at' | 'replaces'>;

/** Each method returns the file that it wrote, once the records are on disk. */
export interface VerdictWriter {
  /** Give each verdict the `id` that it `replaces`: its author's last on the subject, if any. */
  record(verdicts: readonly (NewVerdict & Pick<VerdictRecord, 'replaces'>)[]): string;
  undo(verdict: VerdictRecord, by: Author): string;
}

/** Make one for each project and run. It creates nothing until the first record. */
export function createVerdictWriter(root: string): VerdictWriter {
  const append = createAppender(verdictsFolder(root));
  const stamped = (fields: object) =>
    recordSchema.parse({ v: FORMAT_VERSION, id: newId(), at: new Date().toISOString(), ...fields });
  return {
    record: (verdicts) => append(verdicts.map((each) => stamped({ ...each, type: 'verdict' }))),
    undo(verdict, by) {
      if (AUTHORITY[by] < AUTHORITY[verdict.by]) {
        throw new Error(`A verdict by "${verdict.by}" cannot be undone by "${by}".`);
      }
      return append([stamped({ type: 'undo', by, undoes: verdict.id })]);
    },
  };
}

const authorSchema = z.enum(['human', 'agent', 'label']);
export type Author = z.infer<typeof authorSchema>;

/** However late it comes, a program's verdict never overrules a person's. */
const AUTHORITY: Readonly<Record<Author, number>> = { label: 0, agent: 1, human: 2 };

const name = z.string().min(1);
const head = <Type extends string>(type: Type) => ({
  v: z.literal(FORMAT_VERSION),
  type: z.literal(type),
  id: name,
  at: z.iso.datetime({ offset: true }),
  by: authorSchema,
});

const verdictSchema = z.object({
  ...head('verdict'),
  /** An exact finding's id, or a judgment's subject. */
  subject: name,
  verdict: z.enum(['agree', 'disagree', 'unclear']),
  /** The hash of the finding's evidence, or of the judgment's state, when the verdict was given. */
  evidence: name,
  /** These two tell a reader of the diff what the id stands for. */
  rule: z.string().optional(),
  model: z.string().optional(),
  note: z.string().optional(),
  /** On a judgment: its question's family and version, the judging model, and what that said. */
  family: name.optional(),
  version: z.int().positive().optional(),
  answeredBy: name.optional(),
  answer: name.optional(),
  /** The verdict that its writer saw in force. It settles their order if clocks disagree. */
  replaces: name.optional(),
});
export type VerdictRecord = Readonly<z.infer<typeof verdictSchema>>;

type StoredRecord = z.infer<typeof recordSchema>;
export const recordSchema = z.discriminatedUnion('type', [
  verdictSchema,
  z.object({ ...head('undo'), undoes: name }),
]);
