import { useState } from 'preact/hooks';
import { counted } from '../../../shared/src/counted';
import type { Contract, ContractJudgment, ContractKey } from '../../../shared/src/protocol';
import { send } from './channel';
import { ColumnRow, type ChosenColumn } from './column-row';
import { Icon, Link, Prose } from './elements';
import { JudgedMark } from './judged-fact';

/** With fewer columns than this, the eye is quicker than a filter. */
const COLUMNS_WORTH_FILTERING = 15;

interface Props {
  readonly contract: Contract;
  readonly chosen: ChosenColumn | undefined;
}

export function ModelPage({ contract, chosen }: Props) {
  const { uri, status, parents, judged = [] } = contract;
  const grains = judged.filter(({ kind }) => kind === 'grain');
  const filters = judged.filter(({ kind }) => kind === 'predicate_intent');
  return (
    <>
      <header class="model">
        <h2>
          <Icon name="table" />
          <span class="grow">{contract.name}</span>
        </h2>
        <button class="toggle" onClick={() => send({ type: 'showRendered', uri })}>
          <Icon name="open-preview" label="Show rendered SQL" />
        </button>
      </header>
      {contract.description && (
        <p class="description">
          <Prose text={contract.description} />
        </p>
      )}
      {status !== 'read' && (
        <div class="notice">
          <Icon name={status === 'unread' ? 'warning' : 'info'} />
          <p>
            <strong>{status === 'unread' ? 'Cannot be read:' : 'Read in part:'}</strong>{' '}
            <Prose text={contract.reason ?? ''} />
          </p>
        </div>
      )}
      <dl class="facts">
        <dt>Grain</dt>
        <dd>
          {contract.keys.map((key) => (
            <Grain grain={key} />
          ))}
          {grains.map((fact) => (
            <p>
              Likely one row per <Names names={fact.about} /> <JudgedMark fact={fact} />
            </p>
          ))}
          {contract.keys.length + grains.length === 0 && (
            <span class="muted">
              Not known. A <code>unique</code> test would declare it.
            </span>
          )}
        </dd>
        {filters.length > 0 && (
          <>
            <dt>Filters</dt>
            <dd>
              {filters.map((fact) => (
                <Filter fact={fact} />
              ))}
            </dd>
          </>
        )}
        <dt>Reads</dt>
        <dd>
          {parents.map(({ name, uri: file }, index) => (
            <>
              {index > 0 && ', '}
              {file === undefined ? (
                name
              ) : (
                <button class="link" onClick={() => send({ type: 'openFile', uri: file })}>
                  {name}
                </button>
              )}
            </>
          ))}
          {parents.length === 0 && <span class="muted">No model or source</span>}
        </dd>
        <dt>Feeds</dt>
        <dd>
          {contract.downstream > 0 ? (
            `${counted(contract.downstream, 'model')} downstream`
          ) : (
            <span class="muted">No other model</span>
          )}
        </dd>
      </dl>
      <Columns contract={contract} chosen={chosen} />
    </>
  );
}

function Grain({ grain }: { readonly grain: ContractKey }) {
  return (
    <div class="grain">
      <p>
        {grain.columns.length === 0 ? 'At most one row' : 'One row per '}
        <Names names={grain.columns} />
        {grain.ignoresNulls && ', NULLs aside'}
      </p>
      <p class="muted why">
        {grain.location ? <Link to={grain.location}>{grain.origin}</Link> : grain.origin}
        {' · '}
        <Prose text={grain.why} />
      </p>
    </div>
  );
}

function Names({ names }: { readonly names: readonly string[] }) {
  return (
    <>
      {names.map((name, index) => (
        <>
          {index > 0 && ', '}
          <code>{name}</code>
        </>
      ))}
    </>
  );
}

function Filter({ fact }: { readonly fact: ContractJudgment }) {
  return (
    <div class="grain">
      <p>
        <Names names={fact.about} />
      </p>
      <p class="muted why">
        {fact.location ? <Link to={fact.location}>{fact.text}</Link> : fact.text}{' '}
        <JudgedMark fact={fact} />
      </p>
    </div>
  );
}

function Columns({ contract: { uri, columns, columnsComplete, keys }, chosen }: Props) {
  const [filter, setFilter] = useState('');
  const wanted = filter.trim().toLowerCase();
  const keyColumns = new Set(keys.flatMap((key) => key.columns));
  return (
    <section class="columns" aria-label="Columns">
      <div class="toolbar">
        <h3 class="grow">{counted(columns.length, columnsComplete ? 'column' : 'known column')}</h3>
        {(columns.length >= COLUMNS_WORTH_FILTERING || filter !== '') && (
          <input
            type="text"
            data-stop
            aria-label="Filter columns"
            placeholder="Filter"
            spellcheck={false}
            value={filter}
            onInput={(event) => setFilter(event.currentTarget.value)}
          />
        )}
      </div>
      <ul>
        {columns
          .filter(({ name }) => name.toLowerCase().includes(wanted))
          .map((column) => (
            <ColumnRow
              key={column.name}
              uri={uri}
              column={column}
              inKey={keyColumns.has(column.name)}
              chosen={chosen?.column === column.name ? chosen : undefined}
            />
          ))}
      </ul>
      {!columnsComplete && <footer>The model may have columns that are not listed.</footer>}
    </section>
  );
}
