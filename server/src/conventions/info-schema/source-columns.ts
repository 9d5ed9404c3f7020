import { z } from 'zod';
import type { Edge } from '../../facts/edges';
import { quoted } from '../../facts/evidence';
import { unquoted } from '../../facts/names';
import { usageOf } from '../../facts/usage';
import { expressionsOf, isOpen, partsOf } from '../../plan/walk';
import type { NodeId } from '../../project/node';
import type { CheckContext } from '../check';
import { columnBreaches } from '../shapes/columns';
import { shape } from '../shapes/shape';
import { gapOf, storedNode, unknown } from './shape';

export const sourceColumnsUsed = shape({
  summary: 'Each declared column of a source is used by a model.',
  on: 'source',
  parameters: z.object({}),
  passRestsOn: ['properties'],
  *check(source, _, context) {
    const { id } = source;
    const readers = source.columns.length > 0 ? context.analysis.graph.children(id) : [];
    if (readers.length === 0) return;
    let unused = source.columns;
    const strike = (names: Iterable<string>) => {
      const used = new Set(Array.from(names, (name) => name.toLowerCase()));
      // A field of a struct is used if the struct is.
      const spellings = (name: string) => [name, name.split('.')[0] ?? ''];
      unused = unused.filter(
        ({ name }) => !spellings(unquoted(name).toLowerCase()).some((each) => used.has(each)),
      );
    };
    for (const reader of readers)
      for (const edge of context.analysis.digest(reader).edges)
        if (edge.node === id) strike([...edge.carried, ...edge.transformed, ...scannedOn(edge)]);

    // The digests settle most columns. The rest need each reader's plan.
    let gap: string | undefined;
    for (const reader of readers) {
      if (unused.length === 0) return;
      const reading = readingOf(id, reader, context);
      strike(reading.names);
      gap ??= reading.gap;
    }
    if (gap === undefined) yield* columnBreaches(source, unused, () => 'is used by no model');
    else if (unused.length > 0) yield unknown(gap, context);
  },
});

/** The columns that decide a reader's rows or feed its aggregates. */
export function scannedOn({ joinedOn, shapesRows, aggregated }: Edge): string[] {
  return [...joinedOn, ...shapesRows, ...aggregated];
}

/** The names that a reader may take from a source, and why there may be more. */
function readingOf(source: NodeId, reader: NodeId, context: CheckContext) {
  const { analysis } = context;
  const names: string[] = [];
  let gap = gapOf(reader, context);
  const label = quoted(analysis.project.node(reader)?.label ?? reader);
  let isScanned = false;
  for (const branch of analysis.model(reader)?.branches ?? []) {
    const usage = usageOf(branch);
    for (const relation of branch.relations) {
      if (relation.kind === 'opaque') gap ??= `${label} has SQL that hides which columns it reads`;
      if (relation.kind === 'scan' && relation.node === source) {
        isScanned = true;
        const used = relation.columns.filter((column) => usage.matters(column));
        names.push(...used.map(({ name }) => name));
      }
      // A union pairs columns by position, which a star over unlisted columns hides.
      for (const arm of relation.kind === 'set' && !relation.byName ? relation.arms : []) {
        const stacked = isOpen(arm) ? [...branch.facts.at(arm).columns.values()] : [];
        for (const { node, column } of stacked.flatMap(({ lineage }) => lineage.sources))
          if (node === source) names.push(column);
      }
      for (const part of expressionsOf(relation).flatMap(partsOf))
        if (part.kind === 'unresolved') names.push(part.name);
    }
  }
  // A macro may query it, or a branch that these variables do not take.
  if (!isScanned) gap ??= `${label} names the source, but not in a query that could be followed`;
  const stored = gap === undefined ? [] : (storedNode(reader, context)?.lineage ?? []);
  for (const link of stored) if (link.parent === source) names.push(link.parentColumn);
  return { names, gap: stored.length > 0 ? undefined : gap };
}
