import type { ComponentChildren } from 'preact';
import type { Location } from '../../../shared/src/protocol';
import { send } from './channel';

/** One of the editor's icons. With no label it is decoration, and screen readers skip it. */
export function Icon({ name, label }: { readonly name: string; readonly label?: string }) {
  const classes = `codicon codicon-${name}`;
  return label === undefined ? (
    <span class={classes} aria-hidden="true" />
  ) : (
    <span class={classes} role="img" aria-label={label} title={label} />
  );
}

/** Plain text in which `names` are set as code. No other markup is read. */
export function Prose({ text }: { readonly text: string }) {
  return (
    <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code>{part}</code> : part))}</>
  );
}

interface LinkProps {
  readonly to: Location;
  readonly title?: string;
  readonly children: ComponentChildren;
}

export function Link({ to, title, children }: LinkProps) {
  return (
    <button class="link" title={title} onClick={() => send({ type: 'open', location: to })}>
      {children}
    </button>
  );
}

interface EmptyProps {
  readonly icon: string;
  readonly title: string;
  readonly children?: ComponentChildren;
}

export function Empty({ icon, title, children }: EmptyProps) {
  return (
    <section class="empty">
      <Icon name={icon} />
      <h2>{title}</h2>
      {children}
    </section>
  );
}

export function NoProject() {
  return (
    <Empty icon="folder-opened" title="No dbt project here">
      <p>
        Open a folder that holds a <code>dbt_project.yml</code>. Nothing else needs setting up.
      </p>
      <button class="primary" data-stop onClick={() => send({ type: 'openFolder' })}>
        Open Folder…
      </button>
      <button class="link" data-stop onClick={() => send({ type: 'openExample' })}>
        Try the example project
      </button>
      <TourLink />
    </Empty>
  );
}

export function TourLink() {
  return (
    <button class="link" data-stop onClick={() => send({ type: 'getStarted' })}>
      Take the tour
    </button>
  );
}

export function dayOf(time: string): string {
  return new Date(time).toLocaleDateString(undefined, { dateStyle: 'medium' });
}
