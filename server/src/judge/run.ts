import { messageOf } from '../../../shared/src/message-of';
import { judgedIn } from '../workspace/judged/judged';
import { familiesToAsk, pendingIn, roundsOf, type Scope } from './batches';
import { Client, type Stop } from './client';
import { Sender } from './sender';
import { setupOf, type SetupRequest } from './setup';
import { summaryOf, Tally, type Counts } from './tally';

export interface JudgeRequest extends Scope, SetupRequest {
  /** Default: all. */
  readonly families?: readonly string[] | undefined;
  /** `total` grows when answers give rise to more questions. */
  readonly onProgress?: (progress: { done: number; total: number; spentUsd: number }) => void;
}

export interface JudgeOutcome extends Counts {
  readonly calls: number;
  readonly spentUsd: number;
  /** A refusal is any fault that further calls would meet too. */
  readonly stoppedBy?: Stop | undefined;
  readonly families: readonly (Counts & { readonly name: string })[];
  /** Each is fit to show. */
  readonly faults: readonly string[];
  /** One or two sentences that give the counts, the spend and why it stopped. */
  readonly summary: string;
}

/** Asks what is not yet answered, and stores each answer as it comes. It yields between nodes. */
export async function judge(request: JudgeRequest): Promise<JudgeOutcome> {
  const { analysis, nodes, signal, onProgress } = request;
  const families = familiesToAsk(request.families, analysis);
  const setup = setupOf(request);
  const client = await Client.open(setup, signal);
  const judged = judgedIn(analysis);
  const tally: Tally = new Tally(() =>
    onProgress?.({ done: tally.done, total: tally.total, spentUsd: client.spentUsd }),
  );
  const sender = new Sender(setup, client, judged, tally);

  for (const round of roundsOf(families)) {
    const pending = await pendingIn(request, round, setup);
    tally.expect(pending);
    await sender.sendAll(pending.batches);
    // At the cap, later rounds are still counted, to say how much is left.
    if (client.stoppedBy === 'cap') continue;
    if (client.stoppedBy) break;
    for (const family of round) {
      try {
        family.afterRun?.(judged.context, nodes);
      } catch (error) {
        tally.fault(`${family.name}: ${messageOf(error)}`);
      }
    }
  }

  const { calls, spentUsd, stoppedBy } = client;
  const run = { ...tally.sum(), calls, spentUsd, stoppedBy };
  return {
    ...run,
    families: families.map((family) => ({ name: family.name, ...tally.of(family) })),
    faults: tally.faults(),
    summary: summaryOf(run, setup.capUsd),
  };
}
