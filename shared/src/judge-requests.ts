// The requests that put questions to a judging model. All are off in an untrusted workspace.
import * as z from 'zod';
import { count } from './places';

const scopeSchema = z.object({
  /** The URI of a project's folder. */
  project: z.string(),
  /** A model's file. Default: the whole project. */
  uri: z.string().optional(),
  /** Default: all. */
  families: z.array(z.string()).optional(),
  /** From the editor's secret storage and user settings, never from a file of the workspace. */
  editor: z.object({ key: z.string().optional(), baseUrl: z.string().optional() }).optional(),
});
export type JudgeScope = z.infer<typeof scopeSchema>;

const familySchema = z.object({
  name: z.string(),
  summary: z.string(),
  /** Whether a finding rests on its answers. */
  restedOn: z.boolean(),
  /** Those that are not answered yet. */
  questions: count,
  /** More may follow from the answers of other families. */
  provisional: z.boolean(),
});

const planSchema = z.object({
  /** `judge.enabled` in `grainline.yml`, which stands for consent. */
  enabled: z.boolean(),
  provider: z.string(),
  baseUrl: z.string(),
  model: z.string(),
  /** Where the key came from. The key itself is never in an answer. */
  keyFrom: z.string().optional(),
  /** Why no call can be made. */
  obstacle: z.string().optional(),
  notes: z.array(z.string()),
  families: z.array(familySchema),
  questions: count,
  cached: count,
  /** Sums of money, as they are shown. */
  estimate: z.string(),
  cap: z.string(),
});
export type JudgePlan = z.infer<typeof planSchema>;

const outcomeSchema = z.object({
  answered: count,
  cached: count,
  unanswered: count,
  spentUsd: z.number(),
  /** `cap`, `cancel` or `refusal`. */
  stoppedBy: z.string().optional(),
  faults: z.array(z.string()),
  summary: z.string(),
});
export type JudgeResult = z.infer<typeof outcomeSchema>;

export const JUDGE_REQUESTS = {
  /** What a run would ask, where, and for how much. It sends nothing. */
  judgePlan: { method: 'grainline/judgePlan', params: scopeSchema, result: planSchema },
  /** The body of every call that a run would make, as JSON. It sends nothing. */
  judgeState: { method: 'grainline/judgeState', params: scopeSchema, result: z.string() },
  /**
   * Needs `consent` unless `judge.enabled` is set. It reports to `workDoneToken`, if there is one.
   * A cancelled run keeps its answers, and gives its result as any other does.
   */
  judge: {
    method: 'grainline/judge',
    params: scopeSchema.extend({
      consent: z.boolean().optional(),
      workDoneToken: z.union([z.string(), z.int()]).optional(),
    }),
    result: outcomeSchema,
  },
} as const;
