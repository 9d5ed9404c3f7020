// A finding shown on a handful of rows. A field may be added; what is here keeps its meaning.
import * as z from 'zod';

/** Dates, times and anything nested are given as text. */
const cellSchema = z.union([z.string(), z.number(), z.boolean(), z.null()]);
export type Cell = z.infer<typeof cellSchema>;

const tableSchema = z.object({
  /** A parent's name for an input; for a result, what it is, such as "result" or "after". */
  name: z.string(),
  columns: z.array(z.string()),
  rows: z.array(z.array(cellSchema)),
  /** The indexes of the offending rows. */
  marked: z.array(z.int().nonnegative()),
  /** The columns that matter, for a view that has no room for all. */
  shown: z.array(z.string()),
});
export type WitnessTable = z.infer<typeof tableSchema>;

export const witnessSchema = z.object({
  inputs: z.array(tableSchema),
  /** The first is the query's result. A second is the same rows in another order, or after an edit. */
  results: z.array(tableSchema),
  /** The damage, in the rows' own values. Names stand between backticks. */
  explanation: z.string(),
  /** Whether the whole model was run. If not, `note` says what was, and what stands in. */
  whole: z.boolean(),
  note: z.string().optional(),
  /** What the whole model should give on these inputs, where that is known. */
  expected: tableSchema.optional(),
  /** Where a parent's rows were got by running it: the rows that it was run on. */
  upstream: z.array(tableSchema).optional(),
  /** The model was run as on an incremental run. An input of its own name is `this`. */
  incremental: z.literal(true).optional(),
});
export type Witness = z.infer<typeof witnessSchema>;

export const witnessOutcomeSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('found'), witness: witnessSchema }),
  /** Rows were sought and none did the damage; `uncovered`: none are sought for this rule. */
  z.object({ kind: z.enum(['none', 'uncovered']), reason: z.string() }),
]);
export type WitnessOutcome = z.infer<typeof witnessOutcomeSchema>;
