import {
  passes,
  type Card,
  type QueueFilter,
  type QueueItem,
  type Ruling,
} from '../../../../shared/src/review';
import type { RulingParams } from '../../../../shared/src/review-requests';
import type { ToExtension, ToWebview } from '../../../../shared/src/webview';
import { CardCache } from './card-cache';

/** A key this soon after a card was drawn was meant for the one before, or hit with its neighbour. */
export const GLANCE_MS = 100;
/** Cards fetched ahead, and kept behind for undo: seconds' worth at the fastest pace of a hand. */
const AHEAD = 8;
const BEHIND = 8;

/** What is on screen. Only the person moves it on: news from the server can mark it, no more. */
export type Hand =
  | { readonly kind: 'none' }
  | { readonly kind: 'loading'; readonly item: QueueItem }
  | { readonly kind: 'failed'; readonly item: QueueItem; readonly fault: string }
  | {
      readonly kind: 'card';
      readonly item: QueueItem;
      readonly card: Card;
      readonly outdated?: 'changed' | 'gone' | undefined;
    };

export interface Step {
  readonly item: QueueItem;
  readonly did: Ruling | 'skip';
  readonly ticket?: number;
}

/** The outcome of the last key. */
export type Outcome =
  | { readonly kind: 'did' | 'undid' | 'withdrew'; readonly step: Step }
  | { readonly kind: 'refused'; readonly why: string };

/** One project's queue as a person works through it. Verdicts show at once, and are saved behind. */
export class Deck {
  /** With the verdicts that the server has not yet reported. */
  items: readonly QueueItem[] = [];
  filter: QueueFilter = {};
  hand: Hand = { kind: 'none' };
  /** The items that pass the filter and were not yet ruled on or skipped in this round. */
  left: readonly QueueItem[] = [];
  outcome: Outcome | undefined;
  /** Verdicts that could not be saved. They stay until the person has seen them. */
  faults: readonly { readonly item: QueueItem; readonly fault: string }[] = [];
  steps: Step[] = [];
  onChange: () => void = () => undefined;

  private listed: readonly QueueItem[] = [];
  private readonly cards: CardCache;
  private readonly passed = new Set<string>();
  private readonly notes = new Map<string, string>();
  private readonly sent = new Map<number, { item: QueueItem; saved: boolean }>();
  private drawnAt: number | undefined;

  constructor(
    readonly project: string,
    private readonly send: (message: ToExtension) => void,
    private readonly nextTicket: () => number,
  ) {
    this.cards = new CardCache((ids) => send({ type: 'needCards', params: { project, ids } }));
  }

  get note(): string {
    return this.hand.kind === 'none' ? '' : (this.notes.get(this.hand.item.id) ?? '');
  }

  /** How many items of this round were skipped, and still pass the filter. */
  get skipped(): number {
    return this.items.filter((item) => this.passed.has(item.id) && passes(item, this.filter))
      .length;
  }

  setQueue(items: readonly QueueItem[]): void {
    this.listed = items;
    for (const [ticket, { saved }] of this.sent) if (saved) this.sent.delete(ticket);
    this.cards.doubt();
    this.update();
  }

  receive(message: ToWebview): void {
    if (message.type === 'cards' && message.params.project === this.project) {
      this.cards.receive(message.params.ids, message.cards, message.fault);
      this.update();
    }
    if (message.type === 'ruled') this.settle(message.ticket, message.fault);
  }

  /** Also starts a new round, with what was skipped. */
  setFilter(filter: QueueFilter): void {
    this.filter = filter;
    this.passed.clear();
    this.update('next');
  }

  setNote(text: string): void {
    if (this.hand.kind !== 'none') this.notes.set(this.hand.item.id, text);
    this.onChange();
  }

  /** The page says when the card in hand reached the screen. */
  drawn(at: number): void {
    this.drawnAt ??= at;
  }

  /** `at` is when the key went down, which on a busy page is earlier than now. */
  rule(did: Ruling, at: number): void {
    const { hand } = this;
    if (hand.kind === 'none') return;
    if (hand.kind === 'failed') {
      this.refuse('this card cannot be shown.');
      return;
    }
    if (hand.kind === 'loading' || this.drawnAt === undefined || at < this.drawnAt + GLANCE_MS) {
      this.refuse('that key came before this card was on screen.');
      return;
    }
    if (hand.outdated) {
      this.refuse('this card is out of date.');
      return;
    }
    const { item, card } = hand;
    if (card.row && (did === 'agree' || did === 'disagree')) {
      this.refuse(`a failing row takes an explanation, 1 to ${card.row.explanations.length}.`);
      return;
    }
    const ticket = this.write({ ...item, ruling: did }, { verdict: did, note: this.note.trim() });
    this.advance({ item, did, ticket });
  }

  /** Picks an explanation of the failing row in hand, by its place from 0. */
  explain(index: number, at: number): void {
    const picked = this.hand.kind === 'card' ? this.hand.card.row?.explanations[index] : undefined;
    if (picked) this.rule(`explained:${picked.name}`, at);
  }

  skip(): void {
    const { hand } = this;
    if (hand.kind === 'card' && hand.outdated) {
      this.outcome = undefined;
      this.update(this.items.find(({ id }) => id === hand.item.id) ?? 'next');
    } else if (hand.kind !== 'none') this.advance({ item: hand.item, did: 'skip' });
  }

  /** Takes back the last verdict or skip, and shows its card again. */
  undo(): void {
    const step = this.steps.pop();
    if (!step) return;
    if (step.did !== 'skip') this.write(step.item, { verdict: step.did, undo: true });
    this.passed.delete(step.item.id);
    this.outcome = { kind: 'undid', step };
    this.update(step.item);
  }

  /** Withdraws the verdict that the card in hand already has, whenever it was given. */
  withdraw(): void {
    const { hand } = this;
    if (hand.kind !== 'card' || hand.outdated || !hand.item.ruling) return;
    const step = { item: hand.item, did: hand.item.ruling };
    const all = step.did === 'disagree';
    this.write({ ...hand.item, ruling: undefined }, { verdict: step.did, undo: true, all });
    this.notes.delete(hand.item.id);
    // Undo would otherwise try to withdraw it a second time.
    this.steps = this.steps.filter(({ item }) => item.id !== hand.item.id);
    this.outcome = { kind: 'withdrew', step };
    this.update();
  }

  clearFaults(): void {
    this.faults = [];
    this.onChange();
  }

  private refuse(why: string): void {
    this.outcome = { kind: 'refused', why };
    this.onChange();
  }

  private advance(step: Step): void {
    this.steps.push(step);
    this.passed.add(step.item.id);
    this.outcome = { kind: 'did', step };
    this.update('next');
  }

  /** `item` is as it will be once this is saved. */
  private write(
    item: QueueItem,
    { note, ...ruling }: Omit<RulingParams, 'project' | 'id' | 'evidence'>,
  ): number {
    const ticket = this.nextTicket();
    this.sent.set(ticket, { item, saved: false });
    const params = { project: this.project, id: item.id, evidence: item.evidence, ...ruling };
    this.send({ type: 'rule', ticket, params: note ? { ...params, note } : params });
    return ticket;
  }

  private settle(ticket: number, fault: string | undefined): void {
    const sent = this.sent.get(ticket);
    if (!sent) return;
    sent.saved = fault === undefined;
    if (fault === undefined) return;
    this.sent.delete(ticket);
    this.steps = this.steps.filter((step) => step.ticket !== ticket);
    this.passed.delete(sent.item.id);
    this.faults = [...this.faults, { item: sent.item, fault }];
    this.outcome = undefined;
    this.update();
  }

  private update(show?: QueueItem | 'next'): void {
    const ruled = new Map([...this.sent.values()].map(({ item }) => [item.id, item]));
    this.items = this.listed.map((item) => {
      const own = ruled.get(item.id);
      return own?.evidence === item.evidence ? { ...item, ruling: own.ruling } : item;
    });
    this.left = this.items.filter((it) => !this.passed.has(it.id) && passes(it, this.filter));
    const kept = show === undefined && this.hand.kind !== 'none' ? this.hand : undefined;
    const item = kept?.item ?? (typeof show === 'object' ? show : this.left[0]);
    const behind = this.steps.slice(-BEHIND).map((step) => step.item);
    const now = item && this.items.find(({ id }) => id === item.id);
    this.cards.hold([...(now ? [now] : []), ...this.left.slice(0, AHEAD), ...behind]);
    this.hand = kept?.kind === 'card' ? this.marked(kept, now) : this.dealt(now ?? this.left[0]);
    if (kept?.kind !== 'card') this.drawnAt = undefined;
    this.onChange();
  }

  private dealt(item: QueueItem | undefined): Hand {
    if (!item) return { kind: 'none' };
    const entry = this.cards.get(item.id);
    if (entry && 'fault' in entry) return { kind: 'failed', item, fault: entry.fault };
    // Whichever of the two is older, another is on its way.
    if (entry?.card.item.evidence !== item.evidence) return { kind: 'loading', item };
    return { kind: 'card', item, card: entry.card };
  }

  private marked(hand: Extract<Hand, { kind: 'card' }>, now: QueueItem | undefined): Hand {
    if (now?.evidence !== hand.item.evidence)
      return { ...hand, outdated: now ? 'changed' : 'gone' };
    const fresh = this.dealt(now);
    return fresh.kind === 'card' ? fresh : { kind: 'card', item: now, card: hand.card };
  }
}
