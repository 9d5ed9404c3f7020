// The review queue, as the panel and `grainline review` show it. Paths are relative to the
// project's folder, with `/`. Every string may be a user's text.
import * as z from 'zod';
import { counted } from './counted';
import { count, rangeSchema } from './places';

const share = z.number().min(0).max(1);

const EXPLAINED = 'explained:';

export type Verdict = 'agree' | 'disagree' | 'unclear';

/** A failing row takes `unclear`, or an explanation such as `explained:wrong`. */
export const rulingSchema = z.union([
  z.enum(['agree', 'disagree', 'unclear']),
  z.templateLiteral([EXPLAINED, z.string()]),
]);
export type Ruling = z.infer<typeof rulingSchema>;

export function isVerdict(ruling: Ruling): ruling is Verdict {
  return !ruling.startsWith(EXPLAINED);
}

export function explanationIn(ruling: Ruling | undefined): string | undefined {
  return ruling === undefined || isVerdict(ruling) ? undefined : ruling.slice(EXPLAINED.length);
}

/** One exact finding, one failing row, or one judgment together with the finding that it raises. */
export const queueItemSchema = z.object({
  /** The subject of its verdicts: the finding's id, or the judgment's subject. */
  id: z.string(),
  /** What it rested on when it was shown. Send it back with a verdict. */
  evidence: z.string(),
  kind: z.enum(['exact', 'judged', 'row']),
  model: z.string(),
  /** Absent on a judgment that raises no finding. */
  rule: z.string().optional(),
  severity: z.enum(['error', 'warning', 'info']).optional(),
  family: z.string().optional(),
  /** The likeliest option of a judgment, and its probability. */
  answer: z.string().optional(),
  probability: share.optional(),
  /** No finding rests on its family, so a verdict only measures agreement. */
  advisory: z.boolean().optional(),
  /** A person's verdict. An item with none is open, whatever agents and labels say. */
  ruling: rulingSchema.optional(),
});
export type QueueItem = z.infer<typeof queueItemSchema>;

export const queueFilterSchema = z.object({
  family: z.string().optional(),
  rule: z.string().optional(),
  model: z.string().optional(),
  /** `open` by default. `dismissed` are the findings that a person disagreed with. */
  show: z.enum(['open', 'reviewed', 'dismissed', 'all']).optional(),
});
export type QueueFilter = z.infer<typeof queueFilterSchema>;

export function passes(item: QueueItem, { family, rule, model, show }: QueueFilter): boolean {
  if (family !== undefined && item.family !== family) return false;
  if (rule !== undefined && item.rule !== rule) return false;
  if (model !== undefined && item.model !== model) return false;
  if (show === 'dismissed') return isDismissed(item);
  return show === 'all' || (show === 'reviewed') === (item.ruling !== undefined);
}

export function isDismissed({ ruling, rule }: QueueItem): boolean {
  return ruling === 'disagree' && rule !== undefined;
}

/** The lines around a place. */
const excerptSchema = z.object({
  /** Absolute, for opening it. */
  file: z.string(),
  path: z.string(),
  range: rangeSchema,
  lines: z.array(
    z.object({
      /** Counted from 1. A jump means that lines are left out. */
      number: count,
      /** The line is `before + marked + after`. A very long one is cut, with `…`. */
      before: z.string(),
      marked: z.string(),
      after: z.string(),
    }),
  ),
});
export type Excerpt = z.infer<typeof excerptSchema>;

export const cardSchema = z.object({
  item: queueItemSchema,
  /** The finding's message, or the question. Names are between backticks. */
  title: z.string(),
  /** What `agree` affirms, in one sentence. */
  claim: z.string(),
  /** What `disagree` does, in one sentence. */
  effect: z.string(),
  /** What the rule or the family is about. */
  summary: z.string().optional(),
  excerpt: excerptSchema,
  /** `grainline/witness` seeks rows for it. */
  hasWitness: z.boolean().optional(),
  /** The evidence: other places, each with what it shows. */
  related: z.array(z.object({ message: z.string(), excerpt: excerptSchema })),
  judgment: z
    .object({
      question: z.string(),
      answeredBy: z.string(),
      version: count,
      /** In the family's own order. */
      options: z.array(z.object({ name: z.string(), criterion: z.string(), probability: share })),
      /** All that the judging model was shown. */
      state: z.array(z.object({ name: z.string(), text: z.string() })),
      /** The option that the project's own tests or joins assert. */
      label: z.string().optional(),
    })
    .optional(),
  /** A row that failed a test. These are values from the warehouse. */
  row: z
    .object({
      test: z.string(),
      /** How many rows the test stored, and how many of those that were read equal this one. */
      total: count,
      copies: count,
      readAt: z.string(),
      /** The tested column comes first. */
      cells: z.array(
        z.object({ name: z.string(), value: z.string().nullable(), tested: z.boolean() }),
      ),
      /** What a person may pick, with the keys 1 to 9. */
      explanations: z.array(z.object({ name: z.string(), criterion: z.string() })),
    })
    .optional(),
  reach: z.object({
    /** Present if it is a column's reach, and not the whole model's. */
    column: z.string().optional(),
    columns: count,
    models: count,
    rowModels: count,
    exposures: z.array(z.string()),
    /** The same, as a sentence. */
    text: z.string(),
  }),
  /** The verdict in force, whoever gave it. */
  verdict: z
    .object({
      verdict: rulingSchema,
      by: z.enum(['human', 'agent', 'label']),
      at: z.string(),
      note: z.string().optional(),
    })
    .optional(),
});
export type Card = z.infer<typeof cardSchema>;

/** "One of 12 rows that `not_null_orders_id` stored, read on 2027-01-14." */
export function rowOrigin({ test, total, copies, readAt }: NonNullable<Card['row']>): string {
  const rows = `${copies > 1 ? copies : 'One'} of ${counted(total, 'row')}`;
  const alike = copies > 1 ? ', all alike' : '';
  return `${total === 1 ? 'The only row' : rows} that \`${test}\` stored${alike}, read on ${readAt.slice(0, 10)}.`;
}

/** Quotes the text that would pass for NULL, or whose spaces would not show. */
export function cellText(value: string): string {
  return /^$|^\s|\s$|[\r\n]|^null$/i.test(value) ? JSON.stringify(value) : value;
}

const agreementSchema = z.object({
  agree: count,
  disagree: count,
  unclear: count,
  /** agree / (agree + disagree), with its 95% Wilson interval. Absent if both are 0. */
  rate: z.object({ value: share, low: share, high: share }).optional(),
});
export type Agreement = z.infer<typeof agreementSchema>;

const agreements = { human: agreementSchema, label: agreementSchema, agent: agreementSchema };

const familyProgressSchema = z.object({
  family: z.string(),
  summary: z.string(),
  /** The rules that rest on it. With none, it has no gate to earn. */
  rules: z.array(z.string()),
  /** The families that need its answers, and that findings rest on. */
  leadsTo: z.array(z.string()).optional(),
  /** Its items are failing rows. */
  triage: z.boolean().optional(),
  /** Its judgments in the queue, and those of them that no person has ruled on. */
  items: count,
  open: count,
  /** Human verdicts that count toward the gate, and how many it takes. */
  verdicts: count,
  needed: count,
  earned: z.boolean(),
  /** For each judging model that answered. */
  agreement: z.array(z.object({ answeredBy: z.string(), ...agreements })),
});
export type FamilyProgress = z.infer<typeof familyProgressSchema>;

/** What verdicts on a family are for. */
export function purposeOf({ rules, leadsTo = [], triage }: FamilyProgress) {
  if (triage) return 'triage';
  return rules.length > 0 || leadsTo.length > 0 ? 'findings' : 'agreement';
}

const ruleProgressSchema = z.object({
  rule: z.string(),
  items: count,
  open: count,
  human: agreementSchema,
  agent: agreementSchema,
});

export const reviewProgressSchema = z.object({
  items: count,
  open: count,
  dismissed: count,
  /** Every family, those with rules first. */
  families: z.array(familyProgressSchema),
  /** The exact rules that have a finding or a verdict. */
  rules: z.array(ruleProgressSchema),
});
export type ReviewProgress = z.infer<typeof reviewProgressSchema>;

/** "90% (60–98%) of 10", or undefined if nobody has agreed or disagreed. */
export function agreementText({ agree, disagree, rate }: Agreement): string | undefined {
  if (!rate) return undefined;
  const [value, low, high] = [rate.value, rate.low, rate.high].map((it) => Math.round(it * 100));
  return `${value}% (${low}–${high}%) of ${agree + disagree}`;
}
