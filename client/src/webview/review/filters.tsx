import { useMemo } from 'preact/hooks';
import { counted } from '../../../../shared/src/counted';
import { queueFilterSchema, type QueueItem } from '../../../../shared/src/review';
import type { ReviewState } from '../../../../shared/src/webview';
import { send } from '../channel';
import type { Deck } from './deck';

const SHOWN = [
  ['open', 'To review'],
  ['reviewed', 'Reviewed'],
  ['dismissed', 'Dismissed'],
  ['all', 'Everything'],
] as const;

const FIELDS = [
  { field: 'family', label: 'Family', any: 'All families' },
  { field: 'rule', label: 'Rule', any: 'All rules' },
  { field: 'model', label: 'Model', any: 'All models' },
] as const;

export function Filters({ deck, state }: { readonly deck: Deck; readonly state: ReviewState }) {
  const { filter } = deck;
  const given = deck.steps.filter(({ did }) => did !== 'skip').length;
  return (
    <header class="filters" role="group" aria-label="Filters">
      {state.projects.length > 1 && (
        <select
          aria-label="Project"
          value={state.project}
          onChange={(event) => send({ type: 'chooseProject', project: event.currentTarget.value })}
        >
          {state.projects.map(({ root, name, fault }) => (
            <option value={root} disabled={fault !== undefined}>
              {name}
            </option>
          ))}
        </select>
      )}
      <select
        aria-label="Show"
        value={filter.show ?? 'open'}
        onChange={(event) =>
          deck.setFilter(queueFilterSchema.parse({ ...filter, show: event.currentTarget.value }))
        }
      >
        {SHOWN.map(([value, label]) => (
          <option value={value}>{label}</option>
        ))}
      </select>
      {FIELDS.map((each) => (
        <FieldFilter {...each} deck={deck} items={state.items} />
      ))}
      <p class="tally">
        <strong>{deck.left.length.toLocaleString('en')} left</strong>
        {given > 0 && ` · ${counted(given, 'verdict')} given`}
      </p>
    </header>
  );
}

type FieldProps = (typeof FIELDS)[number] & {
  readonly deck: Deck;
  readonly items: readonly QueueItem[];
};

function FieldFilter({ field, label, any, deck, items }: FieldProps) {
  const chosen = deck.filter[field];
  // There may be thousands of models, and the page is drawn for every key.
  const options = useMemo(() => {
    const names = new Set([...items.map((item) => item[field]), chosen]);
    return [...names]
      .filter((name) => name !== undefined)
      .sort()
      .map((name) => (
        <option key={name} value={name}>
          {name}
        </option>
      ));
  }, [items, field, chosen]);
  if (options.length === 0) return null;
  return (
    <select
      aria-label={label}
      class={chosen === undefined ? undefined : 'chosen'}
      value={chosen ?? ''}
      onChange={(event) =>
        deck.setFilter({ ...deck.filter, [field]: event.currentTarget.value || undefined })
      }
    >
      <option value="">{any}</option>
      {options}
    </select>
  );
}
