import { useEffect, useLayoutEffect, useReducer, useRef } from 'preact/hooks';
import type { ReviewState } from '../../../../shared/src/webview';
import { listen, send } from '../channel';
import { Empty, Icon } from '../elements';
import { ActionBar } from './action-bar';
import { Deck } from './deck';
import { EndOfQueue } from './end-of-queue';
import { Filters } from './filters';
import { followKeys } from './keys';
import { ProgressPane } from './progress-pane';
import { openExcerpt, ReviewCard } from './review-card';
import { nameOf } from './wording';

export function ReviewPage({ state }: { readonly state: ReviewState }) {
  const deck = deckOf(state.project);
  const [, redraw] = useReducer<number, undefined>((count) => count + 1, 0);
  const stage = useRef<HTMLElement>(null);
  const note = useRef<HTMLInputElement>(null);
  const { hand } = deck;
  const shown = hand.kind === 'card' ? `${hand.item.id} ${hand.item.evidence}` : undefined;

  useLayoutEffect(() => {
    deck.onChange = () => redraw(undefined);
    deck.setQueue(state.items);
  }, [deck, state.items]);
  useLayoutEffect(() => {
    // A frame's callbacks run just before it is painted.
    const frame = requestAnimationFrame(() => {
      if (hand.kind === 'card' && hand === deck.hand) deck.drawn(performance.now());
    });
    return () => cancelAnimationFrame(frame);
  }, [deck, hand]);
  useLayoutEffect(() => {
    stage.current?.scrollTo(0, 0);
    // What had the focus may have gone with the last card.
    if (document.hasFocus() && document.activeElement === document.body) stage.current?.focus();
  }, [shown]);
  useEffect(
    () =>
      followKeys({
        a: (at) => deck.rule('agree', at),
        d: (at) => deck.rule('disagree', at),
        u: (at) => deck.rule('unclear', at),
        ...Object.fromEntries(
          Array.from('123456789', (key, index) => [key, (at: number) => deck.explain(index, at)]),
        ),
        s: () => deck.skip(),
        z: () => deck.undo(),
        w: () => deck.withdraw(),
        n: () => note.current?.focus(),
        o: () => deck.hand.kind === 'card' && openExcerpt(deck.hand.card.excerpt),
      }),
    [deck],
  );

  return (
    <div class="review">
      <Filters deck={deck} state={state} />
      <div class="desk">
        <section ref={stage} class="stage" tabIndex={0} aria-label="Card under review">
          <Faults deck={deck} />
          <Stage deck={deck} state={state} />
        </section>
        <ActionBar deck={deck} note={note} onNoteDone={() => stage.current?.focus()} />
      </div>
      <ProgressPane progress={state.progress} deck={deck} />
    </div>
  );
}

/** They outlive the page, so that a restart of the server costs no note and no undo. */
const decks = new Map<string, Deck>();
let tickets = 0;

function deckOf(project: string): Deck {
  const known = decks.get(project);
  if (known) return known;
  const deck = new Deck(project, send, () => ++tickets);
  listen((message) => deck.receive(message));
  decks.set(project, deck);
  return deck;
}

function Stage({ deck, state }: { readonly deck: Deck; readonly state: ReviewState }) {
  const { hand } = deck;
  switch (hand.kind) {
    case 'none':
      return <EndOfQueue deck={deck} state={state} />;
    case 'loading':
      return <Empty icon="loading" title={`Reading ${hand.item.model}…`} />;
    case 'failed':
      return (
        <Empty icon="error" title={`${nameOf(hand.item)} cannot be shown`}>
          <p>{hand.fault}</p>
        </Empty>
      );
    case 'card':
      return <ReviewCard key={hand.item.id} hand={hand} deck={deck} />;
  }
}

/** A full disk fails every verdict in the same way. */
const MAX_NAMED_FAULTS = 3;

function Faults({ deck }: { readonly deck: Deck }) {
  const { faults } = deck;
  if (faults.length === 0) return null;
  return (
    <div class="notice" role="alert">
      <Icon name="error" />
      <div class="wide">
        {faults.slice(-MAX_NAMED_FAULTS).map(({ item, fault }) => (
          <p>
            <strong>Not saved: {nameOf(item)}.</strong> {fault}
          </p>
        ))}
        {faults.length > MAX_NAMED_FAULTS && <p>And {faults.length - MAX_NAMED_FAULTS} more.</p>}
      </div>
      <button class="toggle" onClick={() => deck.clearFaults()}>
        <Icon name="close" label="Close" />
      </button>
    </div>
  );
}
