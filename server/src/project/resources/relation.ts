import { defaultLocation } from '../context/target';
import { asText, dig } from '../data';
import type { Node } from '../node';
import { hasJinja } from '../values';
import type { Doubts } from './doubts';
import type { Reading } from './reading';

/** Where a node is built. */
export function relationOf(node: Node, reading: Reading) {
  const { database, schema, identifier } = reading.parts.renderer().pathOf(node.id);
  const doubts: Doubts = restsOnTarget(node, schema ?? '', reading)
    ? { schema: "its schema is built on the target's, and profiles are not read for that" }
    : {};
  return {
    database: database ?? undefined,
    schema: schema ?? undefined,
    alias: identifier ?? node.name,
    doubts,
  };
}

function restsOnTarget({ id, kind }: Node, schema: string, { parts }: Reading): boolean {
  const placeholder = defaultLocation(parts.target(), parts.name()).schema;
  if (!`_${schema}_`.toLowerCase().includes(`_${placeholder}_`)) return false;
  // DuckDB's placeholder is `main`, which people also write out.
  const at = parts.configs.at(id, kind === 'source' ? 'schema' : 'target_schema');
  return at ? hasJinja(asText(dig(parts.yaml(at.file).data, ...at.path)) ?? '') : kind !== 'source';
}
