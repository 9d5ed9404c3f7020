import {
  explanationIn,
  isDismissed,
  isVerdict,
  passes,
  type Card,
  type QueueFilter,
  type ReviewProgress,
  type Ruling,
} from '../../../../shared/src/review';
import type { ReviewQueue } from '../../workspace/review/queue';

const RECORDED = { agree: 'Agreed with', disagree: 'Disagreed with', unclear: 'Marked unclear:' };

/** A person's way through the queue. Each action returns what to tell them. */
export class ReviewSession {
  /** Goes with the next verdict on this card. */
  note = '';
  hasWritten = false;
  /** Cards keep their place once ruled on, so that one can go back to them. */
  private ids: readonly string[];
  private index = 0;
  private readonly history: { readonly id: string; readonly at: string | undefined }[] = [];

  constructor(
    private queue: ReviewQueue,
    private readonly filter: QueueFilter,
    private readonly load: () => ReviewQueue,
  ) {
    this.ids = this.wanted();
  }

  /** The verdicts of this sitting that were not undone. */
  get given(): number {
    return this.history.length;
  }

  get position(): { readonly at: number; readonly of: number } {
    return { at: this.index + 1, of: this.ids.length };
  }

  /** Undefined past the last one. */
  card(): Card | undefined {
    const id = this.ids[this.index];
    return id === undefined ? undefined : this.queue.card(id);
  }

  progress(): ReviewProgress {
    return this.queue.progress();
  }

  /** The items that the filter still lets through. */
  wanted(): string[] {
    return this.queue.items().flatMap((item) => (passes(item, this.filter) ? item.id : []));
  }

  rule(verdict: Ruling): string {
    const item = this.card()?.item;
    if (!item) return '';
    const { id, evidence } = item;
    this.queue.record({ id, evidence, verdict, note: this.note }, 'human');
    this.history.push({ id, at: this.card()?.verdict?.at });
    this.hasWritten = true;
    this.moveTo(this.index + 1);
    if (!isVerdict(verdict))
      return `Explained a row of ${item.model} as ${explanationIn(verdict) ?? ''}. z undoes it.`;
    const done = isDismissed({ ...item, ruling: verdict }) ? 'Dismissed' : RECORDED[verdict];
    return `${done} ${item.rule ?? item.family ?? ''} in ${item.model}. z undoes it.`;
  }

  /** Past the last card, it starts again with those that are left. */
  skip(): string {
    if (this.index < this.ids.length) return this.moveTo(this.index + 1);
    this.ids = this.wanted();
    return this.moveTo(0);
  }

  back(): string {
    return this.moveTo(Math.max(0, this.index - 1));
  }

  undo(): string {
    const last = this.history.at(-1);
    if (!last) return 'Nothing to undo.';
    const verdict = this.queue.card(last.id)?.verdict;
    // Someone may have ruled since in the editor, and that verdict is not ours to take back.
    const isOurs = verdict !== undefined && verdict.at === last.at;
    if (isOurs) this.queue.undo(last.id);
    this.history.pop();
    if (!isOurs) return 'That item or its verdict has changed since, so nothing was undone.';
    if (!this.ids.includes(last.id)) this.ids = this.ids.toSpliced(this.index, 0, last.id);
    this.moveTo(this.ids.indexOf(last.id));
    this.note = verdict.note ?? '';
    return 'Undone.';
  }

  restore(): string {
    const item = this.card()?.item;
    if (!item || !isDismissed(item)) return 'This is not a dismissed finding.';
    this.queue.restore(item.id);
    this.hasWritten = true;
    return 'Restored: the finding is reported again.';
  }

  /** Reads the project again. It stays on this card, or on the next that is still there. */
  reload(): string {
    const [shown, ahead] = [this.ids[this.index], this.ids.slice(this.index)];
    this.queue = this.load();
    const present = new Set(this.queue.items().map(({ id }) => id));
    this.ids = [...new Set([...this.ids, ...this.wanted()])].filter((id) => present.has(id));
    const next = ahead.find((id) => present.has(id));
    const index = next === undefined ? this.ids.length : this.ids.indexOf(next);
    if (next !== shown) return this.moveTo(index) + 'That item is gone: its SQL has changed.';
    this.index = index;
    return '';
  }

  private moveTo(index: number): string {
    this.index = index;
    this.note = '';
    return '';
  }
}
