import { createHash } from 'node:crypto';
import type { Artifacts } from './artifacts';
import { lineMap } from './line-map';
import type { StoredNode } from './manifest';
import type { Node, NodeId } from './node';
import type { Rendering } from './rendering';

export interface CompiledSource {
  /** The node is known from the manifest alone. */
  readonly isStored: boolean;
  readonly artifacts: Artifacts;
  readonly varsReadEnvironment: () => boolean;
}

/** Our rendering, or the manifest's compiled SQL where that is current and ours is not whole. */
export function withCompiledSql(
  ours: Rendering,
  node: Node,
  text: string,
  { isStored, artifacts, varsReadEnvironment }: CompiledSource,
): Rendering {
  const full = ours.branches?.[0];
  // A manifest has no vars, so without the project's files a default may be taken wrongly.
  const mayReadVars =
    isStored && (text.includes('var(') || full?.calls.some(({ kind }) => kind === 'macro'));
  if (full?.holes.length === 0 && !mayReadVars) return ours;

  // Compiled SQL holds the values of environment variables, which must never be shown.
  const needsEnvironment = full?.holes.some(({ reason }) =>
    reason.includes('environment variable'),
  );
  if (needsEnvironment || text.includes('env_var')) return ours;

  const stored = artifacts.stored(node.id);
  if (!stored?.compiled || !(isStored || wasCompiledFrom(stored, text))) return ours;
  if (stored.reads.some((name) => name === 'env_var' || varsReadEnvironment())) return ours;
  // SQL that reads its own table is the incremental branch, which cannot stand for a full refresh.
  if (full && stored.relation && stored.compiled.includes(stored.relation)) return ours;
  return {
    branches: [
      {
        name: 'full',
        text: stored.compiled,
        holes: [],
        map: lineMap(text, stored.compiled),
        relations: relationsOf(stored, artifacts),
        calls: full?.calls ?? [],
      },
    ],
  };
}

/** dbt's releases differ in how they trim a file before they hash it. */
function wasCompiledFrom({ template, checksum }: StoredNode, text: string): boolean {
  const normal = (code: string) => code.replaceAll('\r\n', '\n').trim();
  if (template !== undefined && normal(template) === normal(text)) return true;
  return [text, text.trim()].some(
    (each) => createHash('sha256').update(each).digest('hex') === checksum,
  );
}

function relationsOf(stored: StoredNode, artifacts: Artifacts): Map<string, NodeId> {
  const relations = new Map<string, NodeId>();
  for (const each of [stored, ...stored.parents.flatMap((id) => artifacts.stored(id) ?? [])]) {
    const { alias } = each.config;
    const written = each.relation ?? `__dbt__cte__${typeof alias === 'string' ? alias : each.name}`;
    relations.set(written.replace(/["`]/g, '').toLowerCase(), each.id);
  }
  return relations;
}
