import { useEffect, useRef } from 'preact/hooks';
import type { ShownWitness, WitnessParams } from '../../../../shared/src/witness-requests';
import { absenceText, viewsOf } from '../../../../shared/src/witness-view';
import { send } from '../channel';
import { isFirstClick } from '../clicks';
import { Icon, Link, Prose } from '../elements';
import { followKeys } from '../review/keys';
import { useWitness, type Search } from './use-witness';
import { WitnessTable } from './witness-table';

const LABELS = { idle: 'Show me', seeking: 'Cancel', shown: 'Hide the rows', failed: 'Hide' };

/** A button that unfolds into a witness. `letter` presses it from anywhere on the page. */
export function ShowMe({ params, letter }: { params: WitnessParams; letter: string }) {
  const { search, toggle } = useWitness(params);
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => followKeys({ [letter]: toggle }), [letter]);
  useEffect(() => {
    if (search.kind !== 'idle') box.current?.scrollIntoView({ block: 'nearest' });
  }, [search.kind]);
  return (
    <div class="witness" ref={box}>
      <p>
        <button
          class="link"
          aria-expanded={search.kind !== 'idle'}
          aria-keyshortcuts={letter}
          onClick={toggle}
        >
          {LABELS[search.kind]}
        </button>{' '}
        <kbd aria-hidden="true">{letter}</kbd>
      </p>
      <Answer search={search} />
    </div>
  );
}

/** The tab that the code action and the Changes view open. */
export function WitnessPage({ params }: { readonly params: WitnessParams }) {
  const { search, toggle } = useWitness(params, true);
  const shown = search.kind === 'shown' ? search.shown : undefined;
  return (
    <div class="witness page">
      {shown && (
        <header>
          <h2>{shown.location ? <Link to={shown.location}>{shown.model}</Link> : shown.model}</h2>
          <p class="muted">
            <Prose text={shown.message} />
          </p>
        </header>
      )}
      <Answer search={search} />
      {(search.kind === 'idle' || search.kind === 'seeking') && (
        <p>
          <button class="primary" onClick={toggle}>
            {LABELS[search.kind]}
          </button>
        </p>
      )}
    </div>
  );
}

function Answer({ search }: { readonly search: Search }) {
  const { icon, text } = headlineOf(search);
  return (
    <>
      <p class="headline" role="status">
        {icon && <Icon name={icon} />}
        {text && (
          <span>
            <Prose text={text} />
          </span>
        )}
      </p>
      {search.kind === 'shown' && <Rows shown={search.shown} />}
    </>
  );
}

function headlineOf(search: Search): { icon?: string; text?: string } {
  if (search.kind === 'idle') return {};
  if (search.kind === 'seeking')
    return { icon: 'loading', text: 'Seeking rows, and running them in DuckDB…' };
  if (search.kind === 'failed') return { icon: 'error', text: search.fault };
  const { outcome } = search.shown;
  return outcome.kind === 'found'
    ? { icon: 'beaker', text: outcome.witness.explanation }
    : { icon: 'info', text: absenceText(outcome) };
}

function Rows({ shown: { outcome, unitTest, noUnitTest } }: { readonly shown: ShownWitness }) {
  if (outcome.kind !== 'found') return null;
  const { upstream = [], inputs, note, expected } = outcome.witness;
  const given = upstream.length + inputs.length;
  const tables = viewsOf(outcome.witness).map((view) => <WitnessTable view={view} />);
  return (
    <>
      <div class="tables">{tables.slice(0, given)}</div>
      <div class="tables">{tables.slice(given)}</div>
      <p class="muted">
        <Prose text={note ?? 'The whole model was run on these made-up rows.'} /> An arrow marks a
        row at fault{expected && ', and a plus one that the result lacks'}.
      </p>
      {unitTest && (
        <p>
          <button
            class="primary"
            onClick={(event) =>
              isFirstClick(event) && send({ type: 'saveUnitTest', params: unitTest })
            }
          >
            Save as dbt unit test
          </button>
        </p>
      )}
      {noUnitTest && (
        <p class="muted">
          It makes no dbt unit test. <Prose text={noUnitTest} />
        </p>
      )}
    </>
  );
}
