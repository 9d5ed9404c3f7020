import type { Node } from '../../project/node';
import type { Project } from '../../project/project';

/** The project's own models and snapshots, and any other node that has an `assert` or `keys`. */
export function subjectsOf(project: Project): Node[] {
  const hasSettings = ({ id }: Node) => {
    const { settings, assertions } = project.properties(id);
    return (
      Boolean(settings?.assert.length) ||
      assertions.some(({ by, kind }) => by === 'setting' && kind === 'unique')
    );
  };
  const stated = new Set(
    project
      .nodesWithSettings()
      .filter(hasSettings)
      .map(({ id }) => id),
  );
  return project
    .nodes()
    .filter(
      ({ id, own, kind }) => (own && (kind === 'model' || kind === 'snapshot')) || stated.has(id),
    );
}

export function isEphemeral(project: Project, { id }: Node): boolean {
  return project.config(id).materialized === 'ephemeral';
}
