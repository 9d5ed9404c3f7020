// Messages between the extension and its webviews. Each side validates what it receives.
import * as z from 'zod';
import { changesSchema } from './contract-changes';
import { locationSchema, rangeSchema } from './places';
import {
  contractSchema,
  findingsSchema,
  lineageSchema,
  statusSchema,
  verdictParamsSchema,
} from './protocol';
import { cardSchema } from './review';
import { cardsParamsSchema, reviewQueueSchema, rulingParamsSchema } from './review-requests';
import { shownWitnessSchema, unitTestParamsSchema, witnessParamsSchema } from './witness-requests';

const toExtensionSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('open'), location: locationSchema }),
  z.object({ type: z.literal('openFile'), uri: z.string() }),
  z.object({ type: z.literal('verdict'), params: verdictParamsSchema }),
  /** With no column, closes the lineage graph. */
  z.object({ type: z.literal('chooseColumn'), uri: z.string(), column: z.string().optional() }),
  z.object({ type: z.literal('showRendered'), uri: z.string() }),
  z.object({ type: z.literal('showGaps') }),
  z.object({ type: z.literal('restart') }),
  z.object({ type: z.literal('openFolder') }),
  z.object({ type: z.literal('openExample') }),
  z.object({ type: z.literal('getStarted') }),
  z.object({ type: z.literal('acceptSnapshot'), project: z.string() }),
  z.object({ type: z.literal('chooseBaseline'), project: z.string() }),
  z.object({ type: z.literal('useSnapshot'), project: z.string() }),
  /** `gone` says that the file is only in the baseline. */
  z.object({
    type: z.literal('showDiff'),
    project: z.string(),
    uri: z.string(),
    gone: z.boolean(),
  }),
  z.object({ type: z.literal('review') }),
  z.object({ type: z.literal('judge'), project: z.string() }),
  z.object({ type: z.literal('chooseProject'), project: z.string() }),
  z.object({ type: z.literal('openBeside'), file: z.string(), range: rangeSchema }),
  z.object({ type: z.literal('needCards'), params: cardsParamsSchema }),
  /** `ticket` comes back in `ruled`. */
  z.object({ type: z.literal('rule'), ticket: z.int(), params: rulingParamsSchema }),
  /** `ticket` comes back in `witnessed`, unless it is cancelled. */
  z.object({ type: z.literal('seekWitness'), ticket: z.int(), params: witnessParamsSchema }),
  /** For a view that has no room for tables. */
  z.object({ type: z.literal('openWitness'), params: witnessParamsSchema }),
  z.object({ type: z.literal('cancelWitness'), ticket: z.int() }),
  z.object({ type: z.literal('saveUnitTest'), params: unitTestParamsSchema }),
]);
export type ToExtension = z.infer<typeof toExtensionSchema>;

const viewStateSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('starting') }),
  z.object({ type: z.literal('failed'), message: z.string() }),
  z.object({ type: z.literal('findings'), ...findingsSchema.shape, ...statusSchema.shape }),
  z.object({ type: z.literal('changes'), ...changesSchema.shape }),
  z.object({ type: z.literal('noProject') }),
  z.object({
    type: z.literal('review'),
    project: z.string(),
    ...statusSchema.shape,
    ...reviewQueueSchema.shape,
  }),
  /** `serial` tells one asking from the next. */
  z.object({ type: z.literal('witness'), params: witnessParamsSchema, serial: z.int() }),
  z.object({ type: z.literal('noModel') }),
  z.object({
    type: z.literal('model'),
    contract: contractSchema,
    chosen: z.object({ column: z.string(), lineage: lineageSchema.nullable() }).optional(),
  }),
]);
/** All that a view shows. Each one replaces the last. */
export type ViewState = z.infer<typeof viewStateSchema>;
export type ReviewState = Extract<ViewState, { type: 'review' }>;

const toWebviewSchema = z.discriminatedUnion('type', [
  viewStateSchema,
  /** A verdict is on disk. */
  z.object({ type: z.literal('recorded'), params: verdictParamsSchema }),
  /** Answers `needCards`. An id with no card is gone, unless there is a `fault`. */
  z.object({
    type: z.literal('cards'),
    params: cardsParamsSchema,
    cards: z.array(cardSchema),
    fault: z.string().optional(),
  }),
  /** Answers `rule`. With no `fault` it is on disk, and every later state includes it. */
  z.object({ type: z.literal('ruled'), ticket: z.int(), fault: z.string().optional() }),
  /** Answers `seekWitness`, with one or the other. */
  z.object({
    type: z.literal('witnessed'),
    ticket: z.int(),
    shown: shownWitnessSchema.optional(),
    fault: z.string().optional(),
  }),
]);
export type ToWebview = z.infer<typeof toWebviewSchema>;

export function isViewState(message: ToWebview): message is ViewState {
  return viewStateSchema.options.some(({ shape }) => shape.type.value === message.type);
}

export function parseToExtension(message: unknown): ToExtension | undefined {
  return toExtensionSchema.safeParse(message).data;
}

export function parseToWebview(message: unknown): ToWebview | undefined {
  return toWebviewSchema.safeParse(message).data;
}
