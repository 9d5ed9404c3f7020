import { z } from 'zod';
import { quoted } from '../../facts/evidence';
import { dig } from '../../project/data';
import type { NodeId } from '../../project/node';
import type { ModelResource, Resource, ResourceColumn } from '../../project/resources/resource';
import type { CheckContext, Outcome } from '../check';
import { columnBreach, entryOf } from '../shapes/column-places';
import { isSet } from '../shapes/config';
import { doubtAbout, shape } from '../shapes/shape';
import { lineages, type NodeLineage, type TracedColumn } from './lineage';
import { unknown } from './shape';
import type { Link } from './stored-facts';

export const descriptionsPropagate = shape({
  summary: 'A column that copies a documented one has a description too.',
  on: 'model',
  parameters: z.object({}),
  check: (model, _, context) =>
    unpropagated(model, context, {
      isMarked: ({ description }) => description.trim() !== '',
      follows: ['copy'],
      fault: (origin) => `has no description, though it copies ${origin}, which has one`,
    }),
});

const metaParameters = z.object({ meta_key: z.string() });

export const metaPropagates = shape({
  summary: 'A column that is made from one with a `meta` key sets that key too.',
  on: 'model',
  parameters: metaParameters,
  check: (model, { meta_key: key }, context) =>
    unpropagated(model, context, {
      isMarked: (column) => sets(column, key),
      follows: ['copy', 'mod'],
      fault: (origin) => `is made from ${origin}, so it must set ${quoted(`meta.${key}`)} too`,
    }),
});

export const publicColumnsUnmarked = shape({
  summary: 'No column of a public model is made from one with a `meta` key.',
  on: 'model',
  parameters: metaParameters,
  passRestsOn: ['properties'],
  *check(model, { meta_key: key }, context) {
    if (model.access !== 'public') return;
    const isMarked = (column: ResourceColumn) => sets(column, key);
    const setting = quoted(`meta.${key}`);
    for (const { name } of model.columns.filter(isMarked))
      yield* columnBreach('yaml', [model, name], `is public, but sets ${setting}`, context);
    yield* inherited(model, context, {
      isMarked,
      follows: ['copy', 'mod'],
      passesThrough: () => true,
      mended: 'sql',
      fault: (origin) => `is public, but is made from ${origin}, which sets ${setting}`,
    });
  },
});

interface Search {
  readonly isMarked: (column: ResourceColumn) => boolean;
  readonly follows: readonly Link['evolution'][];
  /** Whether the search goes on to this resource's own parents. */
  readonly passesThrough: (resource: Resource) => boolean;
  readonly mended: 'sql' | 'yaml';
  readonly fault: (origin: string) => string;
}

/** An ephemeral model makes no relation to document, so its readers answer for it. */
function unpropagated(
  model: ModelResource,
  context: CheckContext,
  search: Omit<Search, 'passesThrough' | 'mended'>,
): Iterable<Outcome> {
  const passesThrough = ({ config }: Resource) => config.materialized === 'ephemeral';
  if (passesThrough(model)) return [];
  return inherited(model, context, { ...search, passesThrough, mended: 'yaml' });
}

/** The model's unmarked columns that are made from a marked one. */
function* inherited(
  model: ModelResource,
  context: CheckContext,
  search: Search,
): Generator<Outcome> {
  const upstream = upstreamOf(model, context, search);
  for (const each of upstream.values()) {
    const doubt = doubtAbout(each, 'properties');
    if (doubt) yield doubt;
  }
  const tainted = taintedAmong(upstream, search);
  if (tainted.size === 0) return;

  const lineageOf = lineages(context);
  const gap = hiddenColumns(model.id, tainted, lineageOf, context);
  if (gap !== undefined) yield unknown(gap, context);
  for (const column of lineageOf(model.id).columns.values()) {
    const { name } = column;
    const entry = entryOf(model, name);
    if (entry && search.isMarked(entry)) continue;
    const found = originOf(column, tainted, lineageOf, search);
    if (found.origin !== undefined)
      yield* columnBreach(search.mended, [model, name], search.fault(found.origin), context);
    else if (found.gap !== undefined) yield unknown(found.gap, context);
  }
}

function upstreamOf(model: ModelResource, { resources }: CheckContext, search: Search) {
  const found = new Map<NodeId, Resource>();
  const ids = new Set(model.dependsOn.nodes);
  for (const id of ids) {
    const resource = resources.get(id);
    if (!resource) continue;
    found.set(id, resource);
    if (search.passesThrough(resource)) for (const each of resource.dependsOn.nodes) ids.add(each);
  }
  return found;
}

/** Those that have a marked column, or may pass one on. No other's lineage matters, nor its gaps. */
function taintedAmong(upstream: ReadonlyMap<NodeId, Resource>, search: Search) {
  const tainted = new Map<NodeId, Resource>();
  const readers = new Map<NodeId, Resource[]>();
  for (const resource of upstream.values()) {
    if ('columns' in resource && resource.columns.some(search.isMarked))
      tainted.set(resource.id, resource);
    for (const parent of search.passesThrough(resource) ? resource.dependsOn.nodes : [])
      readers.set(parent, [...(readers.get(parent) ?? []), resource]);
  }
  for (const id of tainted.keys())
    for (const reader of readers.get(id) ?? []) tainted.set(reader.id, reader);
  return tainted;
}

/** Why a model may have columns that we do not see: its own SQL, or a star over such a parent. */
function hiddenColumns(
  model: NodeId,
  tainted: ReadonlyMap<NodeId, Resource>,
  lineageOf: (id: NodeId) => NodeLineage,
  { analysis }: CheckContext,
): string | undefined {
  const starred = new Set([model]);
  for (const id of starred) {
    const { gap } = lineageOf(id);
    const parents = analysis.project.parents(id);
    if (gap !== undefined && parents.some((parent) => tainted.has(parent))) return gap;
    for (const { node } of analysis.summary(id)?.passesOn ?? [])
      if (node !== undefined && tainted.has(node)) starred.add(node);
  }
  return undefined;
}

/** The nearest marked column that a column is made from, or else why there may be one. */
function originOf(
  start: TracedColumn,
  tainted: ReadonlyMap<NodeId, Resource>,
  lineageOf: (id: NodeId) => NodeLineage,
  { isMarked, follows, passesThrough }: Search,
): { origin?: string; gap?: string | undefined } {
  let { gap } = start;
  const reached = new Set([start]);
  for (const { links } of reached) {
    for (const { parent: id, parentColumn, evolution } of links) {
      const parent = follows.includes(evolution) ? tainted.get(id) : undefined;
      if (!parent) continue;
      const entry = entryOf(parent, parentColumn);
      if (entry && isMarked(entry)) return { origin: quoted(`${parent.label}.${entry.name}`) };
      if (!passesThrough(parent) || !parent.dependsOn.nodes.some((each) => tainted.has(each)))
        continue;
      const lineage = lineageOf(id);
      const column = lineage.columns.get(parentColumn.toLowerCase());
      gap ??= (column ?? lineage).gap;
      if (column) reached.add(column);
    }
  }
  return { gap };
}

function sets({ meta }: ResourceColumn, key: string): boolean {
  return isSet(dig(meta, key));
}
