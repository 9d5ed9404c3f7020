// The requests behind "Show me". `project` is the URI of a project's folder.
import * as z from 'zod';
import { locationSchema } from './places';
import { witnessOutcomeSchema, witnessSchema } from './witness';

/** The server's command behind the code action. A client with a view of its own may take it over. */
export const SHOW_WITNESS = 'grainline.showWitness';

export const witnessParamsSchema = z.union([
  /** A finding's id. */
  z.object({ project: z.string(), finding: z.string() }),
  /** The model whose grain changed. */
  z.object({ project: z.string(), model: z.string() }),
]);
export type WitnessParams = z.infer<typeof witnessParamsSchema>;

/** It holds the rows, so that a test can still be saved once the bug is fixed. */
export const unitTestParamsSchema = z.object({
  project: z.string(),
  /** dbt's unique id of the model. */
  node: z.string(),
  rule: z.string().regex(/^\w+$/),
  witness: witnessSchema,
});
export type UnitTestParams = z.infer<typeof unitTestParamsSchema>;

export const shownWitnessSchema = z.object({
  model: z.string(),
  /** The finding's or the change's message. Names stand between backticks. */
  message: z.string(),
  location: locationSchema.optional(),
  outcome: witnessOutcomeSchema,
  /** What to send to `grainline/saveUnitTest`, if it makes a test. */
  unitTest: unitTestParamsSchema.optional(),
  /** Why a finding's witness makes none. */
  noUnitTest: z.string().optional(),
});
export type ShownWitness = z.infer<typeof shownWitnessSchema>;

export const WITNESS_REQUESTS = {
  /** Seeks rows on which it goes wrong. It takes seconds, and can be cancelled. */
  witness: { method: 'grainline/witness', params: witnessParamsSchema, result: shownWitnessSchema },
  /** Adds the test through `workspace/applyEdit`, unless the project has it already. */
  saveUnitTest: {
    method: 'grainline/saveUnitTest',
    params: unitTestParamsSchema,
    result: z.object({ name: z.string(), location: locationSchema, added: z.boolean() }),
  },
} as const;
