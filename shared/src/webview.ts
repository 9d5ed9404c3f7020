// Messages between the extension and its webviews. Each side validates what it receives.
import * as z from 'zod';
import { changesSchema } from './contract-changes';
import { locationSchema } from './places';
import {
  contractSchema,
  findingsSchema,
  lineageSchema,
  statusSchema,
  verdictParamsSchema,
} from './protocol';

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
]);
export type ToExtension = z.infer<typeof toExtensionSchema>;

const viewStateSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('starting') }),
  z.object({ type: z.literal('failed'), message: z.string() }),
  z.object({ type: z.literal('findings'), ...findingsSchema.shape, ...statusSchema.shape }),
  z.object({ type: z.literal('changes'), ...changesSchema.shape }),
  z.object({ type: z.literal('noModel') }),
  z.object({
    type: z.literal('model'),
    contract: contractSchema,
    chosen: z.object({ column: z.string(), lineage: lineageSchema.nullable() }).optional(),
  }),
]);
/** All that a view shows. Each one replaces the last. */
export type ViewState = z.infer<typeof viewStateSchema>;

const toWebviewSchema = z.discriminatedUnion('type', [
  viewStateSchema,
  /** A verdict is on disk. */
  z.object({ type: z.literal('recorded'), params: verdictParamsSchema }),
]);
export type ToWebview = z.infer<typeof toWebviewSchema>;

export function parseToExtension(message: unknown): ToExtension | undefined {
  return toExtensionSchema.safeParse(message).data;
}

export function parseToWebview(message: unknown): ToWebview | undefined {
  return toWebviewSchema.safeParse(message).data;
}
