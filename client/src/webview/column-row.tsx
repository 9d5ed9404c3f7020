import { useEffect, useRef } from 'preact/hooks';
import type { ContractColumn, Lineage } from '../../../shared/src/protocol';
import { send } from './channel';
import { Icon, Link, Prose } from './elements';
import { JudgedMark } from './judged-fact';
import { LineageGraph } from './lineage-graph';
import { PROVENANCE } from './provenance';

export interface ChosenColumn {
  readonly column: string;
  readonly lineage: Lineage | null;
}

interface Props {
  readonly uri: string;
  readonly column: ContractColumn;
  readonly inKey: boolean;
  /** Set if this is the column whose details are open. */
  readonly chosen: ChosenColumn | undefined;
}

const NULLABILITY = {
  never: 'Never NULL.',
  maybe: 'Can be NULL.',
  unknown: 'Whether it can be NULL is not known.',
} as const;

export function ColumnRow({ uri, column, inKey, chosen }: Props) {
  const { name, provenance, location } = column;
  const open = chosen !== undefined;
  const item = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (open) item.current?.scrollIntoView({ block: 'nearest' });
  }, [open]);
  return (
    <li ref={item} class="column">
      <button
        class="row"
        data-stop
        aria-expanded={open}
        onClick={() => send({ type: 'chooseColumn', uri, column: open ? undefined : name })}
      >
        <Icon name={open ? 'chevron-down' : 'chevron-right'} />
        <span class="name" title={name}>
          {name}
        </span>
        {inKey && <Icon name="key" label="In the grain" />}
        <span class="grow" />
        {column.nullable === 'maybe' && (
          <span class="nullable" role="img" aria-label="can be NULL" title="Can be NULL">
            NULL
          </span>
        )}
        {provenance && (
          <span class={`provenance ${provenance}`}>{PROVENANCE[provenance].label}</span>
        )}
      </button>
      {chosen && (
        <div class="details">
          {column.description && (
            <p>
              <Prose text={column.description} />
            </p>
          )}
          <p class="muted">
            {column.type && (
              <>
                <code>{column.type}</code>{' '}
              </>
            )}
            {provenance && PROVENANCE[provenance].meaning}{' '}
            {location && <Link to={location}>line {location.range.start.line + 1}</Link>}
          </p>
          <p class="muted">
            {NULLABILITY[column.nullable]} <Prose text={column.nullableCause ?? ''} />
          </p>
          {column.judged?.map((fact) => (
            <p class="muted">
              {fact.kind === 'role' ? 'Role' : 'Meaning of NULL'}: {fact.text}{' '}
              <JudgedMark fact={fact} />
            </p>
          ))}
          {chosen.lineage && chosen.lineage.edges.length > 0 ? (
            <LineageGraph lineage={chosen.lineage} />
          ) : (
            <p class="muted">No other model's column is known to feed or read this one.</p>
          )}
        </div>
      )}
    </li>
  );
}
