import { useMemo, useState } from 'preact/hooks';
import { counted } from '../../../shared/src/counted';
import type { Finding, ProjectStatus, Severity } from '../../../shared/src/protocol';
import { coverageOf, describeCoverage } from '../coverage';
import { send } from './channel';
import { Empty, Icon, Link, NoProject, Prose, TourLink } from './elements';
import { FileGroups } from './file-groups';
import { matching, SEVERITIES, splitPath } from './finding-list';
import { UndoBar } from './undo-bar';

interface Props {
  readonly findings: readonly Finding[];
  readonly projects: readonly ProjectStatus[];
}

export function FindingsPage({ findings, projects }: Props) {
  const [filter, setFilter] = useState('');
  const [only, setOnly] = useState<Severity>();
  const [suppressedOpen, setSuppressedOpen] = useState(false);
  const matches = useMemo(() => matching(findings, filter), [findings, filter]);
  const [active, suppressed] = useMemo(() => {
    const kept = matches.filter(({ severity }) => !only || severity === only);
    return [kept.filter((each) => !each.suppressedBy), kept.filter((each) => each.suppressedBy)];
  }, [matches, only]);

  if (projects.length === 0) return <NoProject />;
  const filtered = filter !== '' || only !== undefined;
  const clear = () => {
    setFilter('');
    setOnly(undefined);
  };
  return (
    <>
      {(findings.length > 0 || filtered) && (
        <div class="toolbar" role="search">
          <input
            type="text"
            data-stop
            aria-label="Filter findings by message, rule, model or path"
            placeholder="Filter"
            spellcheck={false}
            value={filter}
            onInput={(event) => setFilter(event.currentTarget.value)}
            onKeyDown={(event) => {
              if (event.key === 'Escape') clear();
            }}
          />
          {SEVERITIES.map((severity) => {
            const { length } = matches.filter((f) => f.severity === severity && !f.suppressedBy);
            const label = `Show only ${counted(length, `${severity} finding`)}`;
            return (
              <button
                class="toggle"
                title={label}
                aria-label={label}
                aria-pressed={only === severity}
                onClick={() => setOnly(only === severity ? undefined : severity)}
              >
                <Icon name={severity} /> {length}
              </button>
            );
          })}
        </div>
      )}
      {findings.length > 0 && (
        <button class="link to-review" onClick={() => send({ type: 'review' })}>
          Review one at a time
        </button>
      )}
      <p class="unseen" role="status">
        {counted(active.length, 'finding')}
      </p>
      {projects.map((project) => (
        <ProjectFault project={project} />
      ))}
      <FileGroups key={`${only ?? ''} ${filter}`} findings={active} projects={projects} />
      {active.length === 0 &&
        (filtered ? (
          <Empty icon="filter" title="No finding matches">
            <button class="link" onClick={clear}>
              Clear the filter
            </button>
          </Empty>
        ) : (
          <NoFindings projects={projects} />
        ))}
      {suppressed.length > 0 && (
        <section class="suppressed" aria-label="Suppressed findings">
          <h2>
            <button
              class="row"
              data-stop
              aria-expanded={suppressedOpen}
              onClick={() => setSuppressedOpen(!suppressedOpen)}
            >
              <Icon name={suppressedOpen ? 'chevron-down' : 'chevron-right'} />
              <span class="grow">Suppressed</span>
              <span class="badge">{suppressed.length}</span>
            </button>
          </h2>
          {suppressedOpen && <FileGroups findings={suppressed} projects={projects} />}
        </section>
      )}
      <Footer projects={projects} />
      <UndoBar findings={findings} />
    </>
  );
}

function ProjectFault({ project: { name, fault } }: { readonly project: ProjectStatus }) {
  if (!fault) return null;
  return (
    <div class="notice" role="alert">
      <Icon name="error" />
      <p>
        <strong>{name} cannot be read.</strong> <Prose text={fault.message} />{' '}
        {fault.location && (
          <Link to={fault.location}>
            Go to the cause in {decodeURIComponent(splitPath(fault.location.uri).name)}
          </Link>
        )}
      </p>
    </div>
  );
}

/** Unread is not clean: this says "No findings" only of what was read. */
function NoFindings({ projects }: Pick<Props, 'projects'>) {
  if (projects.every(({ fault }) => fault)) return null;
  const { models, read, pending } = coverageOf(projects);
  if (pending > 0) {
    return (
      <Empty icon="loading" title="No findings so far">
        <p>You need not wait: a model that you open is checked first.</p>
      </Empty>
    );
  }
  if (models === 0) {
    return (
      <Empty icon="info" title="This project has no SQL models">
        <p>
          None that is enabled lies under <code>model-paths</code> of <code>dbt_project.yml</code>.
        </p>
      </Empty>
    );
  }
  const whole = read === models && !projects.some(({ fault }) => fault);
  return (
    <Empty
      icon={whole ? 'pass' : 'info'}
      title={whole ? 'No findings' : 'No findings in what was read'}
    >
      <p>Models are checked as you type. Hover a column or a ref to see what it means.</p>
      <TourLink />
    </Empty>
  );
}

function Footer({ projects }: Pick<Props, 'projects'>) {
  if (projects.every(({ fault }) => fault)) return null;
  return (
    <footer>
      {describeCoverage(coverageOf(projects))}.{' '}
      {projects.some(({ gaps }) => gaps.length > 0) && (
        <button class="link" onClick={() => send({ type: 'showGaps' })}>
          See why
        </button>
      )}
      {projects.some(({ dialectStated, unread }) => !dialectStated && unread > 0) && (
        <p>
          Nothing names the SQL dialect. Setting <code>dialect</code> in <code>grainline.yml</code>{' '}
          may help.
        </p>
      )}
    </footer>
  );
}
