// The part of the protocol that says how contracts differ from the snapshot or a git ref.
import * as z from 'zod';
import { gapSchema, locationSchema } from './places';

const consumerSchema = z.object({
  /** `model` or `exposure`; more may be added. */
  kind: z.string(),
  name: z.string(),
  aggregates: z.boolean(),
  /** Where it reads the changed model. */
  location: locationSchema.optional(),
});
export type ChangeConsumer = z.infer<typeof consumerSchema>;

const changeSchema = z.object({
  model: z.string(),
  /** Absent if the model is gone. */
  location: locationSchema.optional(),
  /** As in `grainline diff`. */
  kind: z.string(),
  level: z.enum(['major', 'minor', 'none']),
  column: z.string().optional(),
  /** This, `before` and `after` are plain text in which names stand between backticks. */
  message: z.string(),
  before: z.string().optional(),
  after: z.string().optional(),
  consumers: z.array(consumerSchema),
});
export type ContractChange = z.infer<typeof changeSchema>;

const causeSchema = z.object({
  /** `model`, `macro`, `var` or `yaml`; more may be added. */
  kind: z.string(),
  label: z.string(),
  /** The edited file, which may be gone. `path` is relative to the project's folder. */
  file: z.object({ uri: z.string(), path: z.string() }).optional(),
  /** The edited line. Absent if its file is gone. */
  location: locationSchema.optional(),
  changes: z.array(changeSchema),
});
export type ChangeCause = z.infer<typeof causeSchema>;

const baselineSchema = z.discriminatedUnion('kind', [
  /** `takenAt` is in ISO 8601. */
  z.object({ kind: z.literal('snapshot'), takenAt: z.string() }),
  z.object({ kind: z.literal('ref'), name: z.string(), commit: z.string().optional() }),
]);
export type ComparedWith = z.infer<typeof baselineSchema>;

const projectChangesSchema = z.object({
  /** The URI of the project's folder. */
  root: z.string(),
  name: z.string(),
  baseline: baselineSchema,
  /** Why nothing can be compared, such as a branch that is gone. */
  fault: z.string().optional(),
  /** True until the first comparison with this baseline has ended. */
  pending: z.boolean(),
  /** Those with a major change come first. */
  causes: z.array(causeSchema),
  /** The models that an edit reached and that cannot be compared. */
  gaps: z.array(gapSchema),
});
export type ProjectChanges = z.infer<typeof projectChangesSchema>;

export const changesSchema = z.object({ projects: z.array(projectChangesSchema) });
export type Changes = z.infer<typeof changesSchema>;

const refSchema = z.object({
  name: z.string(),
  kind: z.enum(['branch', 'remote', 'tag']),
  /** The subject of its commit. */
  subject: z.string(),
});
export type GitRef = z.infer<typeof refSchema>;

/** The URI of the project's folder. */
const project = z.string();

export const CHANGE_REQUESTS = {
  /** What the saved files do to each project's contracts. */
  changes: { method: 'grainline/changes', params: z.object({}), result: changesSchema },
  /** Takes the saved files as the snapshot, and compares with that from now on. */
  acceptSnapshot: {
    method: 'grainline/acceptSnapshot',
    params: z.object({ project }),
    result: z.null(),
  },
  /** Compares with a git ref from now on; with none, with the snapshot again. */
  compareWith: {
    method: 'grainline/compareWith',
    params: z.object({ project, ref: z.string().min(1).optional() }),
    result: z.null(),
  },
  /** The branches and tags of the project's repository, the latest first. */
  refs: { method: 'grainline/refs', params: z.object({ project }), result: z.array(refSchema) },
  /** A file's text in what the project is compared with. Null if it was not there. */
  baselineText: {
    method: 'grainline/baselineText',
    params: z.object({ project, uri: z.string() }),
    result: z.string().nullable(),
  },
} as const;
