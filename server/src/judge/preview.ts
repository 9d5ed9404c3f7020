import { bodyFor, familiesToAsk, pendingIn, roundsOf } from './batches';
import { costOf } from './budget';
import { tokensOf, type Body } from './protocol';
import type { JudgeRequest } from './run';
import { setupOf } from './setup';
import { Tally } from './tally';

export interface Preview {
  readonly requests: readonly {
    readonly family: string;
    /** The first of the nodes that share these questions. */
    readonly model: string;
    readonly estimatedTokens: number;
    readonly body: Body;
  }[];
  readonly questions: number;
  readonly cached: number;
  readonly estimatedTokens: number;
  readonly estimatedUsd: number;
  /** Families whose requests may change, or grow in number, once those that they need are sent. */
  readonly provisional: readonly { readonly family: string; readonly after: readonly string[] }[];
  readonly faults: readonly string[];
}

/** What `judge` would send. It needs no key, sends nothing and writes nothing. */
export async function preview(request: JudgeRequest): Promise<Preview> {
  const families = familiesToAsk(request.families, request.analysis);
  const setup = setupOf(request);
  const tally = new Tally();
  const rounds = [];
  for (const round of roundsOf(families)) {
    const pending = await pendingIn(request, round, setup);
    tally.expect(pending);
    rounds.push(pending.batches);
  }
  const batches = rounds.flat();
  const requests = batches.map((batch) => {
    const body = bodyFor(batch, setup.model);
    const { family, node } = batch;
    return { family: family.name, model: node.label, estimatedTokens: tokensOf(body), body };
  });
  const estimatedTokens = requests.reduce((sum, each) => sum + each.estimatedTokens, 0);
  const unsettled = new Set(requests.map(({ family }) => family));
  const provisional = families.flatMap(({ name, after: needed = [] }) => {
    const after = needed.filter((each) => unsettled.has(each));
    if (after.length === 0) return [];
    unsettled.add(name);
    return [{ family: name, after }];
  });
  return {
    requests,
    questions: batches.reduce((sum, { questions }) => sum + questions.length, 0),
    cached: tally.sum().cached,
    estimatedTokens,
    estimatedUsd: costOf(estimatedTokens, setup.limits.usdPerMillionTokens),
    provisional,
    faults: tally.faults(),
  };
}
