import { cellText, explanationIn, rowOrigin } from '../../../../shared/src/review';
import { isFirstClick } from '../clicks';
import { Prose } from '../elements';
import type { Deck, Hand } from './deck';

interface Props {
  readonly hand: Extract<Hand, { kind: 'card' }>;
  readonly deck: Deck;
}

/** A row that failed a test, and the explanations to pick from. */
export function FailingRow({ hand: { card, item, outdated }, deck }: Props) {
  const { row, judgment } = card;
  if (!row) return null;
  return (
    <section class="failing">
      <p class="muted">
        <Prose text={rowOrigin(row)} />
      </p>
      <div class="cells" tabIndex={0} role="group" aria-label="The failing row">
        <table>
          {row.cells.map(({ name, value, tested }) => (
            <tr class={tested ? 'tested' : undefined}>
              <th scope="row">{name}</th>
              <td>{value === null ? <em class="muted">NULL</em> : cellText(value)}</td>
            </tr>
          ))}
        </table>
      </div>
      <div class="explanations" role="group" aria-label="Explanation">
        {row.explanations.map(({ name, criterion }, index) => {
          const judged = judgment?.options.find((option) => option.name === name);
          return (
            <>
              <button
                class="primary secondary"
                aria-keyshortcuts={String(index + 1)}
                aria-pressed={explanationIn(item.ruling) === name}
                aria-disabled={outdated !== undefined}
                onClick={(event) => isFirstClick(event) && deck.explain(index, event.timeStamp)}
              >
                {name.replaceAll('_', ' ')} <kbd aria-hidden="true">{index + 1}</kbd>
              </button>
              <span class="muted">
                {judged && <strong>{judged.probability.toFixed(2)} </strong>}
                {criterion}
              </span>
            </>
          );
        })}
      </div>
      {judgment && <p class="muted small">The probabilities are those of {judgment.answeredBy}.</p>}
    </section>
  );
}
