import fs from 'node:fs';
import { z } from 'zod';
import { grouped } from '../../../../shared/src/grouped';
import { messageOf } from '../../../../shared/src/message-of';
import type { Fault, NodeId } from '../../project/node';
import { newId, STORE_FOLDER, StoreError } from '../../store/appender';
import { FORMAT_VERSION } from '../../store/log';
import type { FileHost } from '../files/disk-host';
import { shortHash } from '../short-hash';
import { logsIn, placedFaults } from '../files/stored-log';

/** Values from the warehouse, in a folder that git ignores. No other file holds any. */
export class KeptRows {
  private readonly folder: string;
  private readonly logs;
  private readonly byNode: (key: undefined) => ReadonlyMap<NodeId, readonly Kept[]>;

  constructor(
    root: string,
    private readonly host: FileHost,
  ) {
    this.folder = `${root}/${STORE_FOLDER}/cache/rows`;
    this.logs = logsIn(this.folder, keptSchema, host);
    this.byNode = host.memo(() => grouped(this.all(), ({ node }) => node));
  }

  all(): Kept[] {
    return this.logs().flatMap(({ records }) => records);
  }

  samplesOf(node: NodeId): Samples['columns'] {
    return this.on(node).find((each) => each.type === 'samples')?.columns ?? [];
  }

  failuresOf(node: NodeId): Failures[] {
    return this.on(node).filter((each) => each.type === 'failures');
  }

  /** Replaces what was kept under the same id. */
  keep(kept: Unstamped<Samples> | Unstamped<Failures>): void {
    const record = { v: FORMAT_VERSION, at: new Date().toISOString(), ...kept };
    this.change(kept.id, (file) => {
      fs.mkdirSync(this.folder, { recursive: true });
      // The store's own .gitignore may be missing, or edited.
      fs.writeFileSync(`${this.folder}/.gitignore`, '*\n');
      const draft = `${this.folder}/.${newId()}`;
      fs.writeFileSync(draft, `${JSON.stringify(record)}\n`, { mode: 0o600 });
      fs.renameSync(draft, file);
    });
  }

  forget(id: string): void {
    this.change(id, (file) => {
      fs.rmSync(file, { force: true });
    });
  }

  faults(): Fault[] {
    return placedFaults(
      this.logs().flatMap(({ faults }) => faults),
      this.host,
    );
  }

  private on(node: NodeId): readonly Kept[] {
    return this.byNode(undefined).get(node) ?? [];
  }

  private change(id: string, write: (file: string) => void): void {
    const file = `${this.folder}/${shortHash(id)}.jsonl`;
    try {
      write(file);
    } catch (cause) {
      throw new StoreError(`Cannot write to ${this.folder}: ${messageOf(cause)}`, { cause });
    }
    this.host.fileChanged(file);
  }
}

const head = { v: z.literal(FORMAT_VERSION), at: z.string(), id: z.string(), node: z.string() };

const samplesSchema = z.object({
  ...head,
  type: z.literal('samples'),
  columns: z.array(z.object({ name: z.string(), values: z.array(z.string()) })),
});
export type Samples = z.infer<typeof samplesSchema>;

/** What one test stored. `id` is the test's unique id. */
const failuresSchema = z.object({
  ...head,
  type: z.literal('failures'),
  test: z.object({
    name: z.string(),
    /** A generic test's own name, such as `not_null`. */
    kind: z.string().optional(),
    column: z.string().optional(),
    /** A generic test's arguments, or a singular test's SQL without its comments. */
    detail: z.string().optional(),
    /** A singular test's file, from the project's folder. */
    path: z.string().optional(),
  }),
  /** In the table, read or not. */
  total: z.int().nonnegative(),
  columns: z.array(z.string()),
  rows: z.array(
    z.object({
      /** Of the test and the whole values, which `cells` may cut short. */
      hash: z.string(),
      cells: z.array(z.string().nullable()),
      /** Among the rows that were read. */
      copies: z.int().positive(),
    }),
  ),
});
export type Failures = z.infer<typeof failuresSchema>;
export type FailingRow = Failures['rows'][number];

const keptSchema = z.discriminatedUnion('type', [samplesSchema, failuresSchema]);
type Kept = z.infer<typeof keptSchema>;
export type Unstamped<Record extends Kept> = Omit<Record, 'v' | 'at'>;
