import { useState } from 'preact/hooks';
import { counted } from '../../../shared/src/counted';
import type { ComparedWith, ProjectChanges } from '../../../shared/src/contract-changes';
import { CauseGroup } from './cause-group';
import { send } from './channel';
import { Empty, Icon, NoProject, Prose } from './elements';

/** An old branch can differ in thousands of ways; this many causes are drawn at a time. */
const PAGE = 20;

export function ChangesPage({ projects }: { readonly projects: readonly ProjectChanges[] }) {
  if (projects.length === 0) return <NoProject />;
  const { length } = projects.flatMap(({ causes }) => causes.flatMap(({ changes }) => changes));
  return (
    <>
      <p class="unseen" role="status">
        {counted(length, 'contract change')}
      </p>
      {projects.map((project) => (
        <Project key={project.root} project={project} named={projects.length > 1} />
      ))}
    </>
  );
}

interface Props {
  readonly project: ProjectChanges;
}

function Project({ project, named }: Props & { readonly named: boolean }) {
  const { root, name, baseline, fault, causes } = project;
  const [limit, setLimit] = useState(PAGE);
  return (
    <section class="compared" aria-label={name}>
      {named && <h2 class="project">{name}</h2>}
      <p class="baseline">
        <Icon name={baseline.kind === 'ref' ? 'git-branch' : 'history'} />
        <span>
          Compared with{' '}
          <button
            class="link"
            data-stop
            title="Compare with a branch, a tag or a commit"
            onClick={() => send({ type: 'chooseBaseline', project: root })}
          >
            {baseline.kind === 'ref' ? baseline.name : 'the snapshot'}
          </button>{' '}
          {detailOf(baseline)}
        </span>
      </p>
      {fault !== undefined && (
        <div class="notice" role="alert">
          <Icon name="error" />
          <p>
            <Prose text={fault} />{' '}
            {baseline.kind === 'ref' && (
              <button class="link" onClick={() => send({ type: 'useSnapshot', project: root })}>
                Compare with the snapshot
              </button>
            )}
          </p>
        </div>
      )}
      {causes.slice(0, limit).map((cause) => (
        <CauseGroup key={`${cause.kind} ${cause.label}`} project={root} cause={cause} />
      ))}
      {causes.length > limit && (
        <button class="link more" data-stop onClick={() => setLimit(limit + PAGE)}>
          Show more ({counted(causes.length - limit, 'cause')} left)
        </button>
      )}
      {causes.length === 0 && fault === undefined && <NoChanges project={project} brief={named} />}
      <Gaps project={project} />
    </section>
  );
}

function detailOf(baseline: ComparedWith): string {
  if (baseline.kind === 'ref') {
    const { name, commit } = baseline;
    return commit && !commit.startsWith(name) ? `at ${commit.slice(0, 7)}` : '';
  }
  const taken = new Date(baseline.takenAt);
  const today = taken.toDateString() === new Date().toDateString();
  return `of ${taken.toLocaleString(undefined, { dateStyle: today ? undefined : 'medium', timeStyle: 'short' })}`;
}

/** Unread is not clean: this says "No contract changed" only if everything was compared. */
function NoChanges({ project, brief }: Props & { readonly brief: boolean }) {
  const { root, baseline, pending, gaps } = project;
  const whole = gaps.length === 0;
  const settled = whole ? 'No contract changed' : 'No change in what could be compared';
  const title = pending ? 'Comparing…' : settled;
  if (brief) return <p class="baseline">{title}</p>;
  if (pending) return <Empty icon="loading" title={title} />;
  return (
    <Empty icon={whole ? 'pass' : 'info'} title={title}>
      <p>
        When a save changes a model's grain, columns, NULLs or filters, it shows here with whom it
        reaches. A rewrite that keeps the meaning does not.
      </p>
      {baseline.kind === 'snapshot' && (
        <button
          class="primary"
          data-stop
          onClick={() => send({ type: 'chooseBaseline', project: root })}
        >
          Compare with a Branch…
        </button>
      )}
    </Empty>
  );
}

function Gaps({ project: { gaps } }: Props) {
  if (gaps.length === 0) return null;
  return (
    <details class="uncompared">
      <summary data-stop>{counted(gaps.length, 'file')} could not be compared in full</summary>
      <ul>
        {gaps.map(({ uri, path, range, reason }) => (
          <li>
            <button
              class="link"
              onClick={() =>
                send(range ? { type: 'open', location: { uri, range } } : { type: 'openFile', uri })
              }
            >
              {path}
            </button>
            : <Prose text={reason} />
          </li>
        ))}
      </ul>
    </details>
  );
}
