import { useState } from 'preact/hooks';
import { counted } from '../../../shared/src/counted';
import type {
  ChangeCause,
  ChangeConsumer,
  ContractChange,
} from '../../../shared/src/contract-changes';
import { send } from './channel';
import { Icon, Link, Prose } from './elements';

/** One macro can change every model. This many changes, or consumers of one, come at a time. */
const PAGE_CHANGES = 25;
const FIRST_CONSUMERS = 6;

const CAUSE_KINDS = new Map([['yaml', 'YAML']]);
const LEVEL_ICONS = { major: 'warning', minor: 'info', none: 'circle-small' } as const;

/** An edit, and the changes that go back to it. */
export function CauseGroup({ project, cause }: { project: string; cause: ChangeCause }) {
  const { kind, label, file, location, changes } = cause;
  const [open, setOpen] = useState(true);
  const [limit, setLimit] = useState(PAGE_CHANGES);
  const what = CAUSE_KINDS.get(kind) ?? kind;
  return (
    <section class="cause" data-cause={label}>
      <div class="head">
        <h3>
          <button
            class="row"
            data-stop
            title={file?.path}
            aria-label={`${what} ${label}, ${counted(changes.length, 'change')}`}
            aria-expanded={open}
            onClick={() => setOpen(!open)}
          >
            <Icon name={open ? 'chevron-down' : 'chevron-right'} />
            <span class="name">{label}</span>
            <span class="grow muted">{what}</span>
            <span class="badge">{changes.length}</span>
          </button>
        </h3>
        {location && (
          <Action
            icon="go-to-file"
            label={`Go to the edit, line ${location.range.start.line + 1}`}
            run={() => send({ type: 'open', location })}
          />
        )}
        {file && (
          <Action
            icon="diff"
            label={`Show the text diff of ${file.path}`}
            run={() => send({ type: 'showDiff', project, uri: file.uri, gone: !location })}
          />
        )}
      </div>
      {open && (
        <ul>
          {changes.slice(0, limit).map((change) => (
            <Change key={`${change.model} ${change.message}`} {...{ project, change, cause }} />
          ))}
        </ul>
      )}
      {open && changes.length > limit && (
        <button class="link more" data-stop onClick={() => setLimit(limit + PAGE_CHANGES)}>
          Show more ({counted(changes.length - limit, 'change')} left)
        </button>
      )}
    </section>
  );
}

function Action({ icon, label, run }: { icon: string; label: string; run: () => void }) {
  return (
    <button class="toggle" title={label} aria-label={label} onClick={run}>
      <Icon name={icon} />
    </button>
  );
}

function Change(props: { project: string; change: ContractChange; cause: ChangeCause }) {
  const { project, change, cause } = props;
  const { model, kind, level, message, before, after, consumers } = change;
  const location = change.location ?? cause.location;
  return (
    <li class="change" data-kind={kind}>
      <Icon name={LEVEL_ICONS[level]} />
      <div class="body">
        <button
          class="message"
          data-stop
          aria-disabled={!location}
          onClick={() => location && send({ type: 'open', location })}
        >
          <span class="title">
            <strong>{model}</strong>{' '}
            <span class={`level ${level}`}>{level === 'none' ? 'not breaking' : level}</span>
          </span>{' '}
          <Prose text={message} />
        </button>
        {(before ?? after ?? model) !== model && (
          <dl class="sides">
            <Side name="Before" text={before} />
            <Side name="After" text={after} />
          </dl>
        )}
        {consumers.length > 0 && <Consumers consumers={consumers} />}
        {kind === 'grain_changed' && (
          <p>
            <button
              class="link"
              onClick={() => send({ type: 'openWitness', params: { project, model } })}
            >
              Show me
            </button>
          </p>
        )}
      </div>
    </li>
  );
}

function Side({ name, text }: { name: string; text: string | undefined }) {
  return (
    <div class={name.toLowerCase()}>
      <dt>{name}</dt>
      <dd>{text === undefined ? <span class="muted">absent</span> : <Prose text={text} />}</dd>
    </div>
  );
}

function Consumers({ consumers }: { consumers: readonly ChangeConsumer[] }) {
  const [all, setAll] = useState(false);
  const sorted = [...consumers].sort((a, b) => Number(b.aggregates) - Number(a.aggregates));
  const shown = all ? sorted : sorted.slice(0, FIRST_CONSUMERS);
  return (
    <div class="consumers">
      <span aria-hidden="true">Read by</span>
      <ul aria-label="Read by">
        {shown.map(({ kind, name, aggregates, location }) => (
          <li>
            {location ? <Link to={location}>{name}</Link> : name}
            {aggregates && <span class="mark aggregates"> aggregates</span>}
            {kind !== 'model' && <span class="mark"> {kind}</span>}
          </li>
        ))}
        {sorted.length > FIRST_CONSUMERS && (
          <li>
            <button class="link" aria-expanded={all} onClick={() => setAll(!all)}>
              {all ? 'Show fewer' : `and ${sorted.length - shown.length} more`}
            </button>
          </li>
        )}
      </ul>
    </div>
  );
}
