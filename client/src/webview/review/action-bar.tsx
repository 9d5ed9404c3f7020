import type { RefObject } from 'preact';
import type { Ruling } from '../../../../shared/src/review';
import { isFirstClick } from '../clicks';
import { Icon, Prose } from '../elements';
import type { Deck } from './deck';
import { outcomeText } from './wording';

interface Props {
  readonly deck: Deck;
  readonly note: RefObject<HTMLInputElement | null>;
  readonly onNoteDone: () => void;
}

const RULINGS: readonly { value: Ruling; label: string; key: string }[] = [
  { value: 'agree', label: 'Agree', key: 'a' },
  { value: 'disagree', label: 'Disagree', key: 'd' },
  { value: 'unclear', label: 'Unclear', key: 'u' },
];

/** It stays in one place from card to card, and its buttons keep the focus. */
export function ActionBar({ deck, note, onNoteDone }: Props) {
  const { hand, outcome } = deck;
  const card = hand.kind === 'card' && !hand.outdated ? hand.card : undefined;
  return (
    <div class="actions">
      {card && (
        <p class="stakes">
          <strong>
            <Prose text={card.claim} />
          </strong>{' '}
          <span class="muted">
            <Prose text={card.effect} />
          </span>
        </p>
      )}
      <div class="buttons" role="group" aria-label="Verdict">
        {RULINGS.map(({ value, label, key }) => (
          <Action
            label={label}
            letter={key}
            primary
            enabled={card !== undefined && (!card.row || value === 'unclear')}
            run={(event) => isFirstClick(event) && deck.rule(value, event.timeStamp)}
          />
        ))}
        <Action label="Skip" letter="s" enabled={hand.kind !== 'none'} run={() => deck.skip()} />
        <Action label="Undo" letter="z" enabled={deck.steps.length > 0} run={() => deck.undo()} />
        <input
          ref={note}
          type="text"
          aria-label="Note to save with the verdict. Enter goes back to the card"
          aria-keyshortcuts="n"
          placeholder="Note, optional (n)"
          disabled={hand.kind === 'none'}
          value={deck.note}
          onInput={(event) => deck.setNote(event.currentTarget.value)}
          onKeyDown={({ key, isComposing }) => {
            if (!isComposing && (key === 'Enter' || key === 'Escape')) onNoteDone();
          }}
        />
      </div>
      <p class={`outcome ${outcome?.kind ?? ''}`} role="status">
        {outcome?.kind === 'refused' && <Icon name="warning" />}
        <span class="grow">{outcome && outcomeText(outcome)}</span>
        <span class="unseen">
          {card && `${card.item.model}: ${card.title.replaceAll('`', '')}`}
          {card?.judgment && ` Judged ${card.item.answer ?? ''}.`}
          {hand.kind === 'none' && 'No card is left.'}
        </span>
      </p>
    </div>
  );
}

interface ActionProps {
  readonly label: string;
  readonly letter: string;
  readonly primary?: boolean;
  readonly enabled: boolean;
  readonly run: (event: MouseEvent) => unknown;
}

function Action({ label, letter, primary, enabled, run }: ActionProps) {
  return (
    <button
      class={primary ? 'primary' : 'primary secondary'}
      aria-keyshortcuts={letter}
      aria-disabled={!enabled}
      onClick={run}
      onKeyDown={(event) => {
        // A held Enter clicks again and again.
        if (event.repeat && event.key === 'Enter') event.preventDefault();
      }}
    >
      {label} <kbd aria-hidden="true">{letter}</kbd>
    </button>
  );
}
