import { messageOf } from '../../../shared/src/message-of';
import type { NewJudgment } from '../store/judgments';
import type { Judged } from '../workspace/judged/judged';
import { bodyFor, type Batch } from './batches';
import type { Client } from './client';
import { answerIn, type Reply } from './protocol';
import type { Setup } from './setup';

export interface Listener {
  /** These questions are now in the store. */
  answered(batch: Batch, count: number): void;
  failed(batch: Batch, count: number, reason: string): void;
}

/**
 * After this many calls in a row with no answer, the fault is the server's and not a question's.
 * An outage has been retried already.
 */
const MAX_IN_A_ROW = { outage: 2, failed: 20 };

export const TOO_LARGE = 'The state is over the token limit even with one question.';

/** Sends batches, and stores each reply's good answers as it comes. */
export class Sender {
  private hasAnswer = false;
  private inARow = { outage: 0, failed: 0 };

  constructor(
    private readonly setup: Setup,
    private readonly client: Client,
    private readonly judged: Judged,
    private readonly listener: Listener,
  ) {}

  async sendAll(batches: readonly Batch[]): Promise<void> {
    const queue = batches.toReversed();
    const work = async (goesOn: () => boolean) => {
      while (goesOn() && !this.client.stoppedBy) {
        const batch = queue.pop();
        if (!batch) return;
        await this.send(batch);
      }
    };
    // One at a time at first: a wrong key then costs one call, and the budget learns a real cost.
    await work(() => !this.hasAnswer);
    const length = Math.min(this.setup.limits.concurrency, queue.length);
    await Promise.all(Array.from({ length }, () => work(() => true)));
  }

  private async send(batch: Batch): Promise<void> {
    const { questions } = batch;
    const result = await this.client.ask(bodyFor(batch, this.setup.model));
    switch (result.kind) {
      case 'stopped':
        return;
      case 'replied':
        this.keep(batch, result.reply);
        return;
      case 'failed':
      case 'outage':
        this.listener.failed(batch, questions.length, result.reason);
        this.strike(result.kind);
        return;
      case 'too large': {
        if (questions.length === 1) {
          this.listener.failed(batch, 1, TOO_LARGE);
          return;
        }
        const half = Math.ceil(questions.length / 2);
        await this.send({ ...batch, questions: questions.slice(0, half) });
        await this.send({ ...batch, questions: questions.slice(half) });
      }
    }
  }

  private keep(batch: Batch, reply: Reply): void {
    const { family, node } = batch;
    const { model } = this.setup;
    const judgments = batch.questions.flatMap((question, index): NewJudgment[] => {
      const answer = answerIn(reply, index, family);
      if ('flaw' in answer) {
        this.listener.failed(batch, 1, `The reply had ${answer.flaw}.`);
        return [];
      }
      return [
        {
          family: family.name,
          version: family.version,
          subject: question.subject,
          state: question.stateHash,
          asked: model,
          answeredBy: reply.model ?? model,
          probabilities: answer.probabilities,
          model: node.label,
          about: question.about.join(', ') || undefined,
        },
      ];
    });
    if (judgments.length === 0) {
      this.strike('failed');
      return;
    }
    try {
      this.judged.record(judgments);
    } catch (error) {
      // More calls would be paid for and lost.
      this.client.stop('refusal');
      this.listener.failed(batch, judgments.length, `${messageOf(error)}.`);
      return;
    }
    this.hasAnswer = true;
    this.inARow = { outage: 0, failed: 0 };
    this.listener.answered(batch, judgments.length);
  }

  private strike(kind: keyof typeof MAX_IN_A_ROW): void {
    if (++this.inARow[kind] >= MAX_IN_A_ROW[kind]) this.client.stop('refusal');
  }
}
