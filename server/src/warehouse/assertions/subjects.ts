import type { Node } from '../../project/node';
import type { Project } from '../../project/project';
import { tokenize } from '../../sql/tokenize';
import { HOLE } from '../../text/span';
import type { Analysis } from '../../workspace/analysis';
import { WarehouseError } from '../error';
import { relationNames } from '../relation-names';
import type { NamedRelation } from './engines';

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

/** Gives undefined for a name that only dbt could work out. */
export function relationsOf(
  analysis: Analysis,
  nodes: readonly Node[],
): (node: Node) => NamedRelation | undefined {
  const { dialect } = analysis.project.engine();
  const nameOf = relationNames(analysis, nodes);
  return (node) => {
    let name: string;
    try {
      name = nameOf(node);
    } catch (error) {
      if (error instanceof WarehouseError) return undefined;
      throw error;
    }
    if (name.includes(HOLE)) return undefined;
    const parts = tokenize(name, dialect)
      .filter(({ key }) => key !== '.')
      .map(({ text, kind }) => ({ text, quoted: kind === 'quoted' }));
    return { name, parts: parts.length === 3 ? parts : [] };
  };
}
