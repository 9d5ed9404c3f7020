import { counted, withThousands } from '../../../shared/src/counted';
import { listed } from '../facts/evidence';
import type { Family } from '../workspace/judged/family';
import type { Batch, Pending } from './batches';
import type { Stop } from './client';
import { TOO_LARGE, type Listener } from './sender';

/** Of distinct questions. */
export interface Counts {
  readonly answered: number;
  readonly cached: number;
  readonly unanswered: number;
}

/** What has become of a run's questions. Those that failed for one reason make one fault. */
export class Tally implements Listener {
  done = 0;
  total = 0;
  private readonly counts = new Map<string, Record<keyof Counts, number>>();
  private readonly failures = new Map<string, { count: number; nodes: Set<string> }>();
  private readonly others: string[] = [];

  constructor(private readonly changed: () => void = () => undefined) {}

  expect({ batches, oversized, cached, faults }: Pending): void {
    for (const { family } of cached) this.of(family).cached++;
    for (const { family, questions } of [...batches, ...oversized]) {
      this.of(family).unanswered += questions.length;
      this.total += questions.length;
    }
    for (const batch of oversized) this.failed(batch, batch.questions.length, TOO_LARGE);
    this.others.push(...faults);
    this.changed();
  }

  answered({ family }: Batch, count: number): void {
    this.of(family).answered += count;
    this.of(family).unanswered -= count;
    this.done += count;
    this.changed();
  }

  failed({ node }: Batch, count: number, reason: string): void {
    const earlier = this.failures.get(reason) ?? { count: 0, nodes: new Set<string>() };
    this.failures.set(reason, {
      count: earlier.count + count,
      nodes: earlier.nodes.add(node.label),
    });
    this.done += count;
    this.changed();
  }

  fault(message: string): void {
    this.others.push(message);
  }

  of({ name }: Family): Record<keyof Counts, number> {
    const counts = this.counts.get(name) ?? { answered: 0, cached: 0, unanswered: 0 };
    this.counts.set(name, counts);
    return counts;
  }

  sum(): Counts {
    const of = (field: keyof Counts) =>
      [...this.counts.values()].reduce((sum, counts) => sum + counts[field], 0);
    return { answered: of('answered'), cached: of('cached'), unanswered: of('unanswered') };
  }

  faults(): string[] {
    const failures = [...this.failures].map(
      ([reason, { count, nodes }]) =>
        `${reason} That left ${counted(count, 'question')} on ${listed([...nodes])} unanswered.`,
    );
    return [...failures, ...this.others];
  }
}

export function summaryOf(
  run: Counts & { calls: number; spentUsd: number; stoppedBy: Stop | undefined },
  capUsd: number,
): string {
  const { answered, cached, unanswered, calls, spentUsd, stoppedBy } = run;
  if (!stoppedBy && answered + unanswered === 0) {
    return cached === 0
      ? 'There is nothing to ask.'
      : `Nothing was sent: the store already answers ${counted(cached, 'question')}.`;
  }
  const stop = {
    cap: `Stopped before passing the cap of ${dollars(capUsd)}. `,
    cancel: 'Cancelled. ',
    refusal: 'Stopped early. ',
  };
  // A run that stops has not met the questions that its missing answers would raise.
  const left = `${stoppedBy ? 'at least ' : ''}${withThousands(unanswered)}`;
  const parts = [
    `${counted(answered, 'question')} answered in ${counted(calls, 'call')}, for ${dollars(spentUsd)}`,
    ...(cached > 0 ? [`${withThousands(cached)} already in the store`] : []),
    ...(unanswered > 0 ? [`${left} left for another run`] : []),
  ];
  return `${stoppedBy ? stop[stoppedBy] : ''}${parts.join('; ')}.`;
}

/** A run often costs less than a cent. */
export function dollars(amount: number): string {
  const digits =
    amount > 0 && amount < 0.1
      ? { maximumSignificantDigits: 2 }
      : { minimumFractionDigits: 2, maximumFractionDigits: 2 };
  return `$${amount.toLocaleString('en-US', digits)}`;
}
