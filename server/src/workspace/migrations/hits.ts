import { quoted } from '../../facts/evidence';
import { narrows, typeWritten } from '../../migrations/column-type';
import type { TableState } from '../../migrations/replay';
import { below } from '../../project/data';
import type { Node, NodeId } from '../../project/node';
import type { Place } from '../../text/span';
import type { Analysis } from '../analysis';
import type { DbtNames } from './dbt-names';
import { breakOf, type Break } from './losses';

/** A place that still names what a migration took away. */
export interface Hit {
  readonly node: Node;
  readonly broken: Break;
  readonly at: Place;
  readonly reader: string;
}

/** The places in a source's YAML, and in the models that read it, that name what is lost. */
export function hitsOnSource(
  analysis: Analysis,
  names: DbtNames,
  source: Node,
  states: readonly TableState[],
): Hit[] {
  const { project } = analysis;
  const label = quoted(source.label);
  const hit = (
    id: NodeId,
    broken: Break | undefined,
    at: Place | undefined,
    reader: string,
  ): Hit[] => {
    const node = project.node(id);
    return node?.own && broken && at ? [{ node, broken, at, reader }] : [];
  };
  const gone = breakOf(states);
  if (gone) {
    const entry = names.entry(source.id);
    const at =
      entry &&
      project.locate(below(entry.at, entry.data.identifier === undefined ? 'name' : 'identifier'));
    return [
      ...hit(source.id, gone, at ?? analysis.placeOf(source.id), `Source ${label} is`),
      ...names
        .readers(source.id)
        .flatMap(({ node, at: place }) => hit(node, gone, place, 'This model reads')),
    ];
  }
  const inYaml = names.inYaml(source.id, label);
  const brokenAt = (column: string) => {
    const broken = breakOf(states, column);
    if (broken?.loss.kind !== 'narrowed') return broken;
    // A declared type that fits the new one shows that the project has caught up.
    const declared = inYaml.find((each) => each.column.toLowerCase() === column.toLowerCase());
    const type = typeWritten(declared?.dataType ?? '');
    const fits =
      type?.family === broken.loss.to.family &&
      !narrows(type, broken.loss.to) &&
      narrows(broken.loss.from, type);
    return fits ? undefined : broken;
  };
  return [
    ...inYaml.flatMap(({ column, at, by }) => {
      const broken = brokenAt(column);
      return hit(source.id, broken, broken && project.locate(at), by);
    }),
    ...names
      .inModels(source.id)
      .flatMap(({ node, column, at }) => hit(node, brokenAt(column), at, 'This model reads')),
  ];
}
