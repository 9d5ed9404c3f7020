import { counted } from '../../../../shared/src/counted';
import { isDismissed } from '../../../../shared/src/review';
import type { ReviewState } from '../../../../shared/src/webview';
import { coverageOf, describeCoverage } from '../../coverage';
import { send } from '../channel';
import { Empty } from '../elements';
import type { Deck } from './deck';

/** Why there is no card, and what there is to do next. */
export function EndOfQueue({ deck, state }: { readonly deck: Deck; readonly state: ReviewState }) {
  const { filter, items, skipped } = deck;
  const open = (filter.show ?? 'open') === 'open';
  if (skipped > 0)
    return (
      <Empty icon="debug-restart" title={open ? `${skipped} skipped` : 'That was the last one'}>
        <button class="link" onClick={() => deck.setFilter(filter)}>
          Go through {skipped === 1 ? 'it' : 'them'} again
        </button>
      </Empty>
    );
  if (!open || (filter.family ?? filter.rule ?? filter.model) !== undefined)
    return (
      <Empty icon="filter" title="Nothing is left under these filters">
        <button class="link" onClick={() => deck.setFilter({})}>
          Clear the filters
        </button>
      </Empty>
    );
  const dismissed = items.filter(isDismissed).length;
  const coverage = coverageOf(state.projects.filter(({ root }) => root === state.project));
  return (
    <Empty
      icon={coverage.read === coverage.models ? 'pass' : 'info'}
      title={items.length === 0 ? 'Nothing to review' : 'Everything is reviewed'}
    >
      <p>{describeCoverage(coverage)}.</p>
      {items.length > 0 && (
        <p>
          Commit <code>.grainline/</code> to share the verdicts with your team.
        </p>
      )}
      {dismissed > 0 && (
        <button class="link" onClick={() => deck.setFilter({ show: 'dismissed' })}>
          See {counted(dismissed, 'dismissed finding')}
        </button>
      )}
      <button class="link" onClick={() => send({ type: 'judge', project: state.project })}>
        Ask a model what a parser cannot tell…
      </button>
    </Empty>
  );
}
