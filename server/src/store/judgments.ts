import { z } from 'zod';
import { newId, STORE_FOLDER } from './appender';
import { FORMAT_VERSION, type Log, type LogFault } from './log';

/** Stored answers, the latest first. */
export interface Judgments {
  readonly byState: ReadonlyMap<string, readonly JudgmentRecord[]>;
  readonly bySubject: ReadonlyMap<string, readonly JudgmentRecord[]>;
  readonly families: ReadonlySet<string>;
  readonly faults: readonly LogFault[];
}

/** The result does not depend on the order of files or lines. */
export function indexJudgments(logs: readonly Log<JudgmentRecord>[]): Judgments {
  const latestFirst = logs
    .flatMap((log) => log.records)
    .map((record) => ({ record, time: Date.parse(record.at) }))
    .sort((a, b) => b.time - a.time || (a.record.id < b.record.id ? 1 : -1))
    .map(({ record }) => record);
  const by = (field: 'state' | 'subject') => {
    const groups = new Map<string, JudgmentRecord[]>();
    for (const record of latestFirst) {
      const group = groups.get(record[field]) ?? [];
      groups.set(record[field], group);
      group.push(record);
    }
    return groups;
  };
  return {
    byState: by('state'),
    bySubject: by('subject'),
    families: new Set(latestFirst.map(({ family }) => family)),
    faults: logs.flatMap((log) => log.faults),
  };
}

export function judgmentsFolder(root: string): string {
  return `${root}/${STORE_FOLDER}/judgments`;
}

const name = z.string().min(1);

export const judgmentSchema = z.object({
  v: z.literal(FORMAT_VERSION),
  type: z.literal('judgment'),
  id: name,
  at: z.iso.datetime({ offset: true }),
  family: name,
  /** The version of the family's question. */
  version: z.int().positive(),
  /** What was asked about. It stays the same when the state changes. */
  subject: name,
  /** A hash of the state, the question and its version. */
  state: name,
  /** The judging model as it was asked for, and the one that answered. */
  asked: name,
  answeredBy: name,
  /** By option: `true` and `false` for a yes-or-no question, the level's name for a score. */
  probabilities: z.record(z.string(), z.number().min(0).max(1)),
  /** These two tell a reader of the diff what the subject stands for. */
  model: z.string().optional(),
  about: z.string().optional(),
});
export type JudgmentRecord = Readonly<z.infer<typeof judgmentSchema>>;
export type NewJudgment = Omit<JudgmentRecord, 'v' | 'type' | 'id' | 'at'>;

export function stamped(judgment: NewJudgment): JudgmentRecord {
  const head = { v: FORMAT_VERSION, type: 'judgment', id: newId(), at: new Date().toISOString() };
  return judgmentSchema.parse({ ...head, ...judgment });
}
