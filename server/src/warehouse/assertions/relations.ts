import { defaultLocation } from '../../project/context/target';
import type { Node } from '../../project/node';
import { tokenize } from '../../sql/tokenize';
import { HOLE } from '../../text/span';
import type { Analysis } from '../../workspace/analysis';
import { WarehouseError } from '../error';
import { relationNames } from '../relation-names';
import type { NamedRelation } from './engines';

/**
 * Names that a script can run with. Gives undefined for one that still holds a placeholder. With
 * `orBare`, a table in a default schema that nothing locates has its name alone, for the session to find.
 */
export function relationsOf(
  analysis: Analysis,
  nodes: readonly Node[],
  { orBare = false } = {},
): (node: Node) => NamedRelation | undefined {
  const { dialect } = analysis.project.engine();
  const nameOf = relationNames(analysis, nodes);
  const { database, schema } = defaultLocation({}, undefined);
  const isPlaceholder = (text: string) =>
    analysis.options.manifest === undefined &&
    [database, schema].some((placeholder) => text.toLowerCase().includes(placeholder));
  return (node) => {
    const name = unlessUnknown(() => nameOf(node));
    if (name === undefined || name.includes(HOLE)) return undefined;
    const tokens = tokenize(name, dialect).filter(({ key }) => key !== '.');
    const parts = tokens.map(({ text, kind }) => ({ text, quoted: kind === 'quoted' }));
    if (!parts.slice(0, -1).some(({ text }) => isPlaceholder(text)))
      return { name, parts: parts.length === 3 ? parts : [] };
    const [first, table] = tokens;
    const isInDefault = tokens.length === 2 && first?.text.toLowerCase() === schema;
    return orBare && isInDefault && table
      ? { name: name.slice(table.start), parts: [], isBare: true }
      : undefined;
  };
}

function unlessUnknown(name: () => string): string | undefined {
  try {
    return name();
  } catch (error) {
    if (error instanceof WarehouseError) return undefined;
    throw error;
  }
}
