// The requests behind the review panel. `project` is the URI of a project's folder.
import * as z from 'zod';
import { cardSchema, queueItemSchema, reviewProgressSchema, rulingSchema } from './review';

export const reviewQueueSchema = z.object({
  /** Least certain first. */
  items: z.array(queueItemSchema),
  progress: reviewProgressSchema,
});
export type ReviewQueue = z.infer<typeof reviewQueueSchema>;

export const cardsParamsSchema = z.object({ project: z.string(), ids: z.array(z.string()) });

export const rulingParamsSchema = z.object({
  project: z.string(),
  id: z.string(),
  /** As the card gave it. The verdict is refused if the evidence has changed since. */
  evidence: z.string(),
  verdict: rulingSchema,
  /** Withdraws this verdict, if it is the one in force, which brings back the one before it. */
  undo: z.boolean().optional(),
  /** With `undo` of a `disagree`: withdraws every dismissal, since two people may each have one. */
  all: z.boolean().optional(),
  note: z.string().optional(),
});
export type RulingParams = z.infer<typeof rulingParamsSchema>;

export const REVIEW_REQUESTS = {
  /** Null until the project has been read once; `grainline/changed` follows. */
  reviewQueue: {
    method: 'grainline/reviewQueue',
    params: z.object({ project: z.string() }),
    result: reviewQueueSchema.nullable(),
  },
  /** An item that is gone has no card. */
  reviewCards: {
    method: 'grainline/reviewCards',
    params: cardsParamsSchema,
    result: z.array(cardSchema),
  },
  /** Records a person's verdict on an item. Answers once it is on disk. */
  reviewVerdict: {
    method: 'grainline/reviewVerdict',
    params: rulingParamsSchema,
    result: z.null(),
  },
} as const;
