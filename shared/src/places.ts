// Places in files, as the protocol's messages give them.
import * as z from 'zod';

export const count = z.int().nonnegative();

/** As in LSP: counted from 0, characters in UTF-16 units. */
const positionSchema = z.object({ line: count, character: count });
export const rangeSchema = z.object({ start: positionSchema, end: positionSchema });
export type Range = z.infer<typeof rangeSchema>;

export const locationSchema = z.object({ uri: z.string(), range: rangeSchema });
export type Location = z.infer<typeof locationSchema>;

export const gapSchema = z.object({
  uri: z.string(),
  /** Relative to the project's folder, with `/`. */
  path: z.string(),
  status: z.enum(['partial', 'unread']),
  reason: z.string(),
  range: rangeSchema.optional(),
});
export type Gap = z.infer<typeof gapSchema>;
