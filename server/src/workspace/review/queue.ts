import type { Card, QueueItem, ReviewProgress, Ruling } from '../../../../shared/src/review';
import type { Node } from '../../project/node';
import type { Author, VerdictRecord } from '../../store/verdicts';
import type { Finding, Findings } from '../findings/findings';
import { cardOf } from './card';
import { entriesOf, itemOf, verdictOn, type Entry } from './entries';
import { progressOf } from './progress';
import { storedAs } from './triage';

/** The item that a verdict is meant for is gone, or is no longer what was shown. */
export class StaleItem extends Error {}

export interface Ruled {
  readonly id: string;
  /** The item's `evidence` as it was shown. With none, the item is taken as it is now. */
  readonly evidence?: string | undefined;
  readonly verdict: Ruling;
  readonly note?: string | undefined;
}

/**
 * What there is to rule on, in order. Make a new one when findings or judgments change; verdicts
 * are read afresh by each call, and never change the order.
 */
export class ReviewQueue {
  private readonly entries: ReadonlyMap<string, Entry>;

  /** `found` includes the dismissed findings. The judgments are those of `nodes`: all by default. */
  constructor(
    private readonly source: Findings,
    found: readonly Finding[],
    nodes: readonly Node[] = source.analysis.project.nodes().filter(({ own }) => own),
  ) {
    this.entries = new Map(entriesOf(source.analysis, found, nodes).map((it) => [it.id, it]));
  }

  /** Every item, ruled on or not. Filter them with `passes`. */
  items(): QueueItem[] {
    return [...this.entries.values()].map((entry) => itemOf(entry, this.verdictOn(entry)));
  }

  card(id: string): Card | undefined {
    const entry = this.entries.get(id);
    return entry && cardOf(entry, this.verdictOn(entry), this.source.analysis);
  }

  progress(): ReviewProgress {
    return progressOf(this.items(), this.source);
  }

  /** The findings that a verdict on an item bears on, as they were given. */
  findingsOf(id: string): readonly Finding[] {
    const finding = this.entries.get(id)?.finding;
    return finding ? [finding] : [];
  }

  /** Returns once the verdict is on disk and in force. */
  record({ id, evidence, verdict, note }: Ruled, by: Author): void {
    const entry = this.require(id);
    if (evidence !== undefined && evidence !== entry.evidence)
      throw new StaleItem('That item has changed since it was shown. Look at it again.');
    this.source.verdicts.record({
      ...entry.names,
      subject: entry.id,
      evidence: entry.evidence,
      ...storedAs(verdict, entry.triaged !== undefined, this.source.analysis),
      by,
      note: note?.trim() ? note.trim() : undefined,
    });
  }

  /** Withdraws a person's verdict, which brings back the one before. False if there is none. */
  undo(id: string): boolean {
    const entry = this.require(id);
    if (this.verdictOn(entry)?.by !== 'human') return false;
    this.source.verdicts.undo(entry.id);
    return true;
  }

  /** Withdraws every dismissal of an item: two people may each have given one. */
  restore(id: string): boolean {
    const entry = this.require(id);
    const dismissals = this.source.verdicts
      .standing()
      .filter((it) => it.subject === entry.id && it.evidence === entry.evidence)
      .filter(({ by, verdict }) => by === 'human' && verdict === 'disagree');
    for (const each of dismissals) this.source.verdicts.withdraw(each, 'human');
    return dismissals.length > 0;
  }

  /** Records what the project's tests and joins say of each judgment, unless that is stored. */
  recordLabels(ids: Iterable<string> = this.entries.keys()): LabelsRecorded {
    const { verdicts } = this.source;
    const key = (...parts: (string | undefined)[]) => parts.join('\n');
    const stored = new Map<string, VerdictRecord>();
    for (const each of verdicts.standing().toReversed())
      if (each.by === 'label') stored.set(key(each.subject, each.answeredBy), each);
    const labels = [...ids].flatMap((id) => {
      const { judgment, evidence, names } = this.require(id);
      if (judgment?.question.label === undefined) return [];
      const verdict = judgment.question.label === judgment.answer ? 'agree' : 'disagree';
      return { ...names, subject: id, evidence, verdict, by: 'label' } as const;
    });
    const added = labels.filter(({ subject, answeredBy, evidence, verdict, answer }) => {
      const known = stored.get(key(subject, answeredBy));
      return known?.evidence !== evidence || known.verdict !== verdict || known.answer !== answer;
    });
    verdicts.recordAll(added);
    const agree = labels.filter(({ verdict }) => verdict === 'agree').length;
    return { added: added.length, agree, disagree: labels.length - agree };
  }

  private verdictOn(entry: Entry): VerdictRecord | undefined {
    return verdictOn(entry, this.source.verdicts);
  }

  private require(id: string): Entry {
    const entry = this.entries.get(id);
    if (entry) return entry;
    throw new StaleItem(`Nothing in the queue has the id ${id}. Its SQL may have changed.`);
  }
}

export interface LabelsRecorded {
  readonly added: number;
  /** Of all the labels, new or not. */
  readonly agree: number;
  readonly disagree: number;
}
