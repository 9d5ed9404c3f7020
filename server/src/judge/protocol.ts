import { z } from 'zod';
import type { Ask, Family } from '../workspace/judged/family';

/** A request, exactly as it is sent. */
export interface Body {
  readonly model: string;
  readonly state: Ask['state'];
  readonly questions: Readonly<Record<string, WireQuestion>>;
}

interface WireQuestion {
  readonly type: Family['type'];
  readonly instructions: string;
  readonly criteria: Family['options'] | readonly string[];
}

export type Shape = Pick<Family, 'type' | 'options'>;

/** The vendor's figure. Counting bytes, not characters, allows for text outside ASCII. */
const BYTES_PER_TOKEN = 3.7;
/** Each of up to 26 probabilities may be rounded to two places. */
const SUM_TOLERANCE = 0.13;

export function bodyOf(
  model: string,
  shape: Shape,
  state: Ask['state'],
  instructions: readonly string[],
): Body {
  const questions = instructions.map((each, at) => [idAt(at), wireQuestion(shape, each)] as const);
  return { model, state, questions: Object.fromEntries(questions) };
}

export function wireQuestion({ type, options }: Shape, instructions: string): WireQuestion {
  return { type, instructions, criteria: type === 'score' ? Object.values(options) : options };
}

export function tokensOf(value: unknown): number {
  return Math.ceil(bytesOf(value) / BYTES_PER_TOKEN);
}

export function bytesOf(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}

const amount = z.number().nonnegative().optional().catch(undefined);

/** The answers are checked one by one, so that a bad one does not take the others with it. */
export const replySchema = z.object({
  model: z.string().min(1).optional().catch(undefined),
  usage: z.object({ input_tokens: amount, cost: amount }).optional().catch(undefined),
  answers: z.record(z.string(), z.unknown()),
});
export type Reply = z.infer<typeof replySchema>;

const probability = z.number().min(0).max(1);
const probabilities = z.record(z.string(), probability);
const answerSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('noul'), noul: probability }),
  z.object({ type: z.literal('choice'), choice: z.string(), probabilities }),
  z.object({ type: z.literal('score'), score: z.number(), probabilities }),
]);

export type Answer =
  | { readonly probabilities: Readonly<Record<string, number>> }
  /** Completes "The reply had". */
  | { readonly flaw: string };

/** The answer to a body's question, by the family's own names for its options. */
export function answerIn(reply: Reply, index: number, shape: Shape): Answer {
  const given = reply.answers[idAt(index)];
  if (given === undefined || given === null) return { flaw: 'no answer' };
  const parsed = answerSchema.safeParse(given);
  if (!parsed.success) {
    const isRange = parsed.error.issues.some(({ code }) => /^too_(big|small)$/.test(code));
    return { flaw: isRange ? 'a probability outside 0 to 1' : 'a malformed answer' };
  }
  const answer = parsed.data;
  if (answer.type !== shape.type) return { flaw: 'an answer of another type' };
  if (answer.type === 'noul') {
    // Without rounding, the store would hold 0.06999999999999995.
    return { probabilities: { true: answer.noul, false: Number((1 - answer.noul).toFixed(12)) } };
  }
  const names = Object.keys(shape.options);
  const sent = answer.type === 'score' ? names.map((_, level) => String(level)) : names;
  const isPickKnown =
    answer.type === 'choice'
      ? sent.includes(answer.choice)
      : answer.score >= 0 && answer.score <= names.length - 1;
  const byOption = new Map(Object.entries(answer.probabilities));
  if (!isPickKnown || [...byOption.keys()].some((option) => !sent.includes(option))) {
    return { flaw: 'an option that was not offered' };
  }
  const values = sent.map((option) => byOption.get(option) ?? 0);
  if (Math.abs(values.reduce((sum, each) => sum + each, 0) - 1) > SUM_TOLERANCE) {
    return { flaw: 'probabilities that do not add up to 1' };
  }
  return { probabilities: Object.fromEntries(names.map((name, at) => [name, values[at] ?? 0])) };
}

function idAt(index: number): string {
  return `q${index + 1}`;
}
