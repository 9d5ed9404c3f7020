// What Grainline adds to the Language Server Protocol. Other editors rely on this: a field or a
// method may be added, and what is here keeps its name and meaning. Unknown fields are ignored.
import * as z from 'zod';
import { CHANGE_REQUESTS } from './contract-changes';
import { JUDGE_REQUESTS } from './judge-requests';
import { count, gapSchema, locationSchema, rangeSchema } from './places';
import { REVIEW_REQUESTS } from './review-requests';
import { WITNESS_REQUESTS } from './witness-requests';

export type { Gap, Location, Range } from './places';

/** The configuration section, sent as `initializationOptions` and in each change of settings. */
export const SETTINGS_SECTION = 'grainline';

export const editorSettingsSchema = z.object({
  /** A profile's target name, as in dbt. Empty means the profile's default. */
  target: z.string().default(''),
  /** As dbt's `--vars`. */
  vars: z.record(z.string(), z.unknown()).default({}),
  /** Which files get diagnostics. `grainline/findings` always covers the whole project. */
  problems: z.enum(['project', 'open', 'changed']).default('project'),
  codeLens: z.boolean().default(true),
  inlayHints: z.boolean().default(true),
});
export type EditorSettings = z.infer<typeof editorSettingsSchema>;

/**
 * Whether the user trusts the workspace: a field beside the settings in `initializationOptions`,
 * and the parameters of `grainline/trust`. It is no setting, so that no project can set it.
 */
export const trustSchema = z.object({ trusted: z.boolean() });

/** Commands of the client that a code lens may name. Each takes one argument: the file's URI. */
export const CLIENT_COMMANDS = {
  showContract: 'grainline.showContract',
  showRendered: 'grainline.showRendered',
  review: 'grainline.review',
} as const;

const documentParamsSchema = z.object({ uri: z.string() });

// Status

const projectStatusSchema = z.object({
  name: z.string(),
  /** The URI of the project's folder. It names the project in every other message. */
  root: z.string(),
  dialect: z.string(),
  /** False if neither the project nor the settings name the dialect, so it is a guess. */
  dialectStated: z.boolean(),
  /** The sum of `read`, `partial`, `unread` and `pending`. */
  models: count,
  read: count,
  partial: count,
  unread: count,
  /** Not analysed yet. */
  pending: count,
  /** Includes a buffer that does not render or parse as it stands. */
  gaps: z.array(gapSchema),
  /** Why nothing in the project can be analysed, such as a broken `dbt_project.yml`. */
  fault: z.object({ message: z.string(), location: locationSchema.optional() }).optional(),
  /** How many changes `grainline/changes` lists. */
  changes: z.object({ major: count, minor: count, none: count }).optional(),
});
export type ProjectStatus = z.infer<typeof projectStatusSchema>;

export const statusSchema = z.object({ projects: z.array(projectStatusSchema) });
export type Status = z.infer<typeof statusSchema>;

// Findings and verdicts

const severitySchema = z.enum(['error', 'warning', 'info']);
export type Severity = z.infer<typeof severitySchema>;

export const verdictSchema = z.enum(['agree', 'disagree', 'unclear']);
export type Verdict = z.infer<typeof verdictSchema>;

const evidenceSchema = z.object({
  message: z.string(),
  path: z.string(),
  location: locationSchema,
});
export type Evidence = z.infer<typeof evidenceSchema>;

const findingSchema = z.object({
  /** The URI of the project's folder. */
  project: z.string(),
  /** Unique in the project; survives reformatting and moved lines. */
  id: z.string(),
  rule: z.string(),
  severity: severitySchema,
  model: z.string(),
  uri: z.string(),
  path: z.string(),
  range: rangeSchema,
  /** Plain text in which names stand between backticks. */
  message: z.string(),
  /** Whole source lines, the first being `range.start.line`. A long range may be cut short. */
  excerpt: z.array(z.string()),
  related: z.array(evidenceSchema),
  /** What silenced it. `kind` is `noqa`, `waiver` or `verdict`; more may be added. */
  suppressedBy: z.object({ kind: z.string(), reason: z.string().optional() }).optional(),
  /** The verdict in force. Absent if there is none, or if the evidence has changed since. */
  verdict: z
    .object({
      value: verdictSchema,
      by: z.enum(['human', 'agent', 'label']),
      /** ISO 8601. */
      at: z.string(),
      note: z.string().optional(),
    })
    .optional(),
});
export type Finding = z.infer<typeof findingSchema>;

export const findingsSchema = z.object({ findings: z.array(findingSchema) });
export type Findings = z.infer<typeof findingsSchema>;

export const verdictParamsSchema = z.object({
  project: z.string(),
  finding: z.string(),
  /** `undo` withdraws the verdict in force, which brings back the one before it, if any. */
  verdict: z.enum([...verdictSchema.options, 'undo']),
  note: z.string().optional(),
});
export type VerdictParams = z.infer<typeof verdictParamsSchema>;

// Rendered SQL

const renderedSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('rendered'), sql: z.string() }),
  z.object({ kind: z.literal('unavailable'), reason: z.string() }),
]);
export type RenderedSql = z.infer<typeof renderedSchema>;

// Contracts and lineage

const provenanceSchema = z.enum([
  'constant',
  'defaulted',
  'ranked',
  'aggregated',
  'computed',
  'carried',
  'from_source',
]);
export type Provenance = z.infer<typeof provenanceSchema>;

const contractKeySchema = z.object({
  /** Empty means at most one row. */
  columns: z.array(z.string()),
  origin: z.enum(['declared', 'observed', 'derived', 'judged']),
  /** Only rows whose key columns are all non-null are known to be distinct. */
  ignoresNulls: z.boolean().optional(),
  /** One sentence, with names between backticks. */
  why: z.string(),
  location: locationSchema.optional(),
});
export type ContractKey = z.infer<typeof contractKeySchema>;

/** What a judging model holds to be so of the model as it is now. It proves nothing. */
const judgedFactSchema = z.object({
  /** `grain`, `role`, `null_meaning`, `predicate_intent` or `edge_grain`; more may be added. */
  kind: z.string(),
  /** The grain's columns; otherwise the one column, condition or parent that it is about. */
  about: z.array(z.string()),
  /** The answer in words. */
  text: z.string(),
  probability: z.number(),
  location: locationSchema.optional(),
});
export type ContractJudgment = z.infer<typeof judgedFactSchema>;

const contractColumnSchema = z.object({
  name: z.string(),
  /** Absent if unknown. */
  provenance: provenanceSchema.optional(),
  nullable: z.enum(['never', 'maybe', 'unknown']),
  /** One sentence on why it can, or cannot, be NULL. */
  nullableCause: z.string().optional(),
  type: z.string().optional(),
  description: z.string().optional(),
  location: locationSchema.optional(),
  judged: z.array(judgedFactSchema).optional(),
});
export type ContractColumn = z.infer<typeof contractColumnSchema>;

export const contractSchema = z.object({
  name: z.string(),
  uri: z.string(),
  description: z.string().optional(),
  status: z.enum(['read', 'partial', 'unread']),
  /** Why the model is partial or unread. */
  reason: z.string().optional(),
  /** The grain. Empty if no key is known. */
  keys: z.array(contractKeySchema),
  columns: z.array(contractColumnSchema),
  /** False if the model may have more columns than are listed. */
  columnsComplete: z.boolean(),
  parents: z.array(z.object({ name: z.string(), uri: z.string().optional() })),
  /** How many models read this one, directly or not. */
  downstream: count,
  /** Those that are not about one column. */
  judged: z.array(judgedFactSchema).optional(),
});
export type Contract = z.infer<typeof contractSchema>;

const lineageParamsSchema = z.object({ uri: z.string(), column: z.string() });
export type LineageParams = z.infer<typeof lineageParamsSchema>;

const lineageNodeSchema = z.object({
  /** Opaque, and unique in the graph. */
  id: z.string(),
  /** The name of a model, seed, snapshot or source. */
  model: z.string(),
  column: z.string(),
  side: z.enum(['upstream', 'focus', 'downstream']),
  provenance: provenanceSchema.optional(),
  location: locationSchema.optional(),
});
export type LineageNode = z.infer<typeof lineageNodeSchema>;

export const lineageSchema = z.object({
  nodes: z.array(lineageNodeSchema),
  /** Values flow from `from` to `to`, which are node ids. */
  edges: z.array(z.object({ from: z.string(), to: z.string() })),
  /** True if the furthest nodes were left out. */
  truncated: z.boolean().optional(),
});
export type Lineage = z.infer<typeof lineageSchema>;

// Methods

const noParamsSchema = z.object({});

/** From the server to the client. */
export const NOTIFICATIONS = {
  /** The state of every open project. Each one replaces the last. */
  status: { method: 'grainline/status', params: statusSchema },
  /** Findings or facts changed: ask again. */
  changed: { method: 'grainline/changed', params: noParamsSchema },
} as const;

/** From the client to the server. */
export const CLIENT_NOTIFICATIONS = {
  trust: { method: 'grainline/trust', params: trustSchema },
} as const;

/** From the client to the server. A failure is an LSP error whose message is fit to show. */
export const REQUESTS = {
  /** Every project's findings so far, suppressed ones included. */
  findings: { method: 'grainline/findings', params: noParamsSchema, result: findingsSchema },
  /** Records a person's verdict. Answers once it is on disk; `grainline/changed` follows. */
  verdict: { method: 'grainline/verdict', params: verdictParamsSchema, result: z.null() },
  rendered: { method: 'grainline/rendered', params: documentParamsSchema, result: renderedSchema },
  /** Null if the file is not a model. */
  contract: {
    method: 'grainline/contract',
    params: documentParamsSchema,
    result: contractSchema.nullable(),
  },
  /** Null if the file is not a model, or has no such column. */
  lineage: {
    method: 'grainline/lineage',
    params: lineageParamsSchema,
    result: lineageSchema.nullable(),
  },
  ...CHANGE_REQUESTS,
  ...REVIEW_REQUESTS,
  ...JUDGE_REQUESTS,
  ...WITNESS_REQUESTS,
} as const;

export type RequestName = keyof typeof REQUESTS;
export type ParamsOf<Name extends RequestName> = z.infer<(typeof REQUESTS)[Name]['params']>;
export type ResultOf<Name extends RequestName> = z.infer<(typeof REQUESTS)[Name]['result']>;
