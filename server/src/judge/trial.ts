import { Client } from './client';
import { JudgeError } from './error';
import { answerIn, bodyOf, type Shape } from './protocol';
import type { Setup } from './setup';
import { dollars } from './tally';

export interface Trial {
  readonly answeredBy: string;
  readonly milliseconds: number;
  readonly spentUsd: number;
}

const SHAPE: Shape = { type: 'noul', options: { true: 'It is', false: 'It is not' } };

/** Makes one call, with nothing of the project in it, to see that the set-up works. */
export async function trialCall(setup: Setup): Promise<Trial> {
  const client = await Client.open({ ...setup, limits: { ...setup.limits, retries: 0 } });
  const started = performance.now();
  const result = await client.ask(
    bodyOf(setup.model, SHAPE, { word: 'apple' }, ['Is `word` the name of a fruit?']),
  );
  if (result.kind === 'stopped') {
    throw new JudgeError(`the cap of ${dollars(setup.capUsd)} allows no call.`);
  }
  if (result.kind !== 'replied') {
    throw new JudgeError('reason' in result ? result.reason : 'one short question is too large.');
  }
  const answer = answerIn(result.reply, 0, SHAPE);
  if ('flaw' in answer) throw new JudgeError(`the reply had ${answer.flaw}.`);
  return {
    answeredBy: result.reply.model ?? setup.model,
    milliseconds: Math.round(performance.now() - started),
    spentUsd: client.spentUsd,
  };
}
