import type { ComponentChildren } from 'preact';
import { explanationIn, isDismissed, type Card, type Excerpt } from '../../../../shared/src/review';
import { send } from '../channel';
import { dayOf, Icon, Prose } from '../elements';
import { ShowMe } from '../witness/show-me';
import type { Deck, Hand } from './deck';
import { FailingRow } from './failing-row';

interface Props {
  readonly hand: Extract<Hand, { kind: 'card' }>;
  readonly deck: Deck;
}

/** Drawn in this order under the title. One that has nothing to say of a card gives null. */
const SECTIONS: readonly ((props: { card: Card; project: string }) => ComponentChildren)[] = [
  Reach,
  Source,
  Witness,
  Probabilities,
  Evidence,
  Shown,
];

export function ReviewCard({ hand, deck }: Props) {
  const { card, item, outdated } = hand;
  return (
    <article class={`card ${item.severity ?? ''}`} data-id={item.id} aria-labelledby="card-title">
      {outdated && (
        <div class="notice" role="alert">
          <Icon name="history" />
          <p class="wide">
            {outdated === 'gone'
              ? 'This is no longer in the queue: it was mended, or its code changed.'
              : 'What this rests on has changed since the card was drawn.'}
          </p>
          <button class="link" aria-keyshortcuts="s" onClick={() => deck.skip()}>
            {outdated === 'gone' ? 'Go on (s)' : 'Show it as it is now (s)'}
          </button>
        </div>
      )}
      <p class="kicker">
        {item.severity && <Icon name={item.severity} label={item.severity} />}
        <strong>{item.model}</strong>
        <span class="muted" title={card.summary}>
          {[item.rule, item.family].filter(Boolean).join(' · ')}
        </span>
        <span class="tag">{item.kind}</span>
      </p>
      <h2 id="card-title">
        <Prose text={card.title} />
      </h2>
      <Standing hand={hand} deck={deck} />
      <FailingRow hand={hand} deck={deck} />
      {SECTIONS.map((Each) => (
        <Each card={card} project={deck.project} />
      ))}
    </article>
  );
}

export function openExcerpt({ file, range }: Excerpt): void {
  send({ type: 'openBeside', file, range });
}

function Section(props: { readonly title: string; readonly children: ComponentChildren }) {
  return (
    <section>
      <h3>{props.title}</h3>
      {props.children}
    </section>
  );
}

const RULERS = { human: 'a person', agent: 'an agent', label: 'a label' } as const;

/** The verdict that it already has. */
function Standing({ hand: { item, card }, deck }: Props) {
  const { verdict } = card;
  // The card may be a moment older than the queue.
  const human = verdict?.by === 'human' && verdict.verdict === item.ruling ? verdict : undefined;
  const shown = item.ruling ? human : verdict?.by === 'human' ? undefined : verdict;
  const value = item.ruling ?? shown?.verdict;
  if (!value) return null;
  const dismissed = isDismissed(item);
  return (
    <div class="notice standing">
      <Icon name={dismissed ? 'mute' : 'comment'} />
      <p class="wide">
        <strong>
          {dismissed
            ? 'Dismissed for the team'
            : `Marked ${explanationIn(value)?.replaceAll('_', ' ') ?? value}`}
        </strong>
        {shown && ` by ${RULERS[shown.by]} on ${dayOf(shown.at)}`}
        {shown?.note ? `: ${shown.note}` : '.'}
      </p>
      {item.ruling && (
        <button class="link" aria-keyshortcuts="w" onClick={() => deck.withdraw()}>
          {dismissed ? 'Restore (w)' : 'Withdraw (w)'}
        </button>
      )}
    </div>
  );
}

function Source({ card }: { readonly card: Card }) {
  return <Listing excerpt={card.excerpt} letter="o" />;
}

function Witness({ card: { item, hasWitness }, project }: { card: Card; project: string }) {
  if (!hasWitness) return null;
  return <ShowMe key={item.evidence} params={{ project, finding: item.id }} letter="m" />;
}

function Listing({ excerpt, letter }: { readonly excerpt: Excerpt; readonly letter?: string }) {
  const { path, range, lines } = excerpt;
  return (
    <figure>
      <figcaption>
        <button class="link" aria-keyshortcuts={letter} onClick={() => openExcerpt(excerpt)}>
          {path}:{range.start.line + 1}
        </button>{' '}
        {letter && <kbd aria-hidden="true">{letter}</kbd>}
      </figcaption>
      <div class="excerpt">
        {lines.map(({ number, before, marked, after }, index) => (
          <>
            {number > (lines[index - 1]?.number ?? number) + 1 && <span class="jump">⋮</span>}
            <span class="number" aria-hidden="true">
              {number}
            </span>
            <span>
              {before}
              {marked && <mark>{marked}</mark>}
              {after}
            </span>
          </>
        ))}
      </div>
    </figure>
  );
}

/** Of a long list of options, those below this are summed up in one line. */
const LEAST_SHOWN = 0.05;
const ALWAYS_SHOWN = 3;

function Probabilities({ card: { judgment, item, title, row } }: { readonly card: Card }) {
  if (!judgment || row) return null;
  const ranked = judgment.options.toSorted((a, b) => b.probability - a.probability);
  const shown = ranked.filter(
    ({ name, probability }, index) =>
      index < ALWAYS_SHOWN || probability >= LEAST_SHOWN || name === judgment.label,
  );
  const rest = ranked.filter((option) => !shown.includes(option));
  return (
    <Section title={`Judged by ${judgment.answeredBy}`}>
      {judgment.question !== title && (
        <p>
          <Prose text={judgment.question} />
        </p>
      )}
      <ul class="options">
        {shown.map(({ name, criterion, probability }) => (
          <li class={name === item.answer ? 'likeliest' : undefined}>
            <span class="share">{probability.toFixed(2)}</span>
            <progress aria-hidden="true" value={probability} />
            <span class="wide" title={criterion}>
              <span class="option">{name.replaceAll('_', ' ')}</span>
              {name === judgment.label && <span class="tag">the project asserts this</span>}{' '}
              <span class="muted">
                <Prose text={criterion} />
              </span>
            </span>
          </li>
        ))}
      </ul>
      {rest.length > 0 && (
        <p class="muted small">
          Under {LEAST_SHOWN}: {rest.map(({ name }) => name.replaceAll('_', ' ')).join(', ')}
        </p>
      )}
    </Section>
  );
}

function Evidence({ card: { related } }: { readonly card: Card }) {
  if (related.length === 0) return null;
  return (
    <Section title="Evidence">
      <ul class="proofs">
        {related.map(({ message, excerpt }) => (
          <li>
            <p>
              <Prose text={message} />
            </p>
            <Listing excerpt={excerpt} />
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Reach({ card: { reach } }: { readonly card: Card }) {
  return (
    <p class="reach">
      <Icon name="type-hierarchy-sub" label="Reach" />
      <span>
        <Prose text={reach.text} />
      </span>
    </p>
  );
}

function Shown({ card: { judgment } }: { readonly card: Card }) {
  if (!judgment) return null;
  return (
    <details>
      <summary>What the judging model was shown</summary>
      <dl class="state">
        {judgment.state.map(({ name, text }) => (
          <>
            <dt>{name}</dt>
            <dd>{text}</dd>
          </>
        ))}
      </dl>
    </details>
  );
}
