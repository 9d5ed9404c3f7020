import type { Change } from '../../contracts/changes';
import { membersSentToElse } from '../../contracts/else-branches';
import type { Edge } from '../../facts/edges';
import { columnFinder } from '../../facts/names';
import { reachedFrom } from '../../contracts/terms';
import { expressionsOf, partsOf } from '../../plan/walk';
import type { Node, NodeId } from '../../project/node';
import type { Place } from '../../text/span';
import type { Analysis } from '../analysis';
import type { Edits } from './edits';
import type { Consumer } from './model-change';

/** Who reads what a change is about: the column, or else the model. */
export function* consumersOf(
  node: Node,
  change: Change,
  edits: Edits,
): Generator<void, Consumer[]> {
  const { present, baseline } = edits;
  const isGone = change.kind === 'model_removed';
  const models: Consumer[] = [];
  for (const id of (isGone ? baseline : present).graph.children(node.id)) {
    const child = present.project.node(id);
    const consumer = child && (yield* asConsumer(child, node, change, edits));
    if (consumer) models.push(consumer);
    yield;
  }
  const exposures = (isGone ? baseline : present).project
    .exposures()
    .filter(({ dependsOn }) => dependsOn.includes(node.id))
    .flatMap(({ name: exposure }): Consumer[] => {
      const at = present.project.exposures().find((each) => each.name === exposure)?.at;
      return at
        ? [
            {
              kind: 'exposure',
              name: exposure,
              place: present.project.locate(at),
              aggregates: false,
            },
          ]
        : [];
    });
  return [...models, ...exposures];
}

/** Undefined if the change does not hit this child. */
function* asConsumer(
  child: Node,
  node: Node,
  change: Change,
  edits: Edits,
): Generator<void, Consumer | undefined> {
  const { present, baseline } = edits;
  const { id } = child;
  const isGone = change.kind === 'model_removed';
  const name = change.column?.toLowerCase();
  const has = (columns: readonly string[]) =>
    columns.some((column) => column.toLowerCase() === name);
  function* edgeIn(side: Analysis, reader: NodeId, parent: NodeId) {
    yield* edits.prepare(side, reader);
    return side.digest(reader).edges.find((edge) => edge.node === parent);
  }

  if (isGone && !stillRefers(child, node, present)) return undefined;
  yield* edits.prepare(present, id);
  const isEdited = edits.nodes().has(id);
  let edge = yield* edgeIn(isGone ? baseline : present, id, node.id);
  if (change.kind === 'column_removed' && name !== undefined && edge) {
    edge = (yield* edgeIn(baseline, edits.idThen(id), edits.idThen(node.id))) ?? edge;
    // A reader that was mended in the same edit is not hit.
    if (isEdited && !stillNames(child, name, present) && !passesAll(child, node, name, edits))
      return undefined;
  }
  // Of a reader that cannot be read, such as a Python model, any column may be used.
  if (name !== undefined && edge && !has(usedBy(edge)) && !starsOver(child, node, present)) {
    if (isEdited) return undefined;
    yield* edits.prepare(baseline, id);
    if (!starsOver(child, node, baseline)) return undefined;
  }
  const aggregates =
    name === undefined ? aggregatesRows(child, edge, present) : has(edge?.aggregated ?? []);
  return { kind: 'model', name: child.label, place: readAt(child, node, present), aggregates };
}

/** The models downstream whose CASE has no branch for some of a column's new members. */
export function* elseReaders(
  start: { readonly node: NodeId; readonly column: string },
  members: readonly string[],
  edits: Edits,
): Generator<void, { readonly reader: Node; readonly members: readonly string[] }[]> {
  const { present } = edits;
  const found = new Map<Node, readonly string[]>();
  const columns = new Map([[`${start.node} ${start.column}`, start]]);
  for (const parent of columns.values()) {
    const isIt = (name: string) => name.toLowerCase() === parent.column.toLowerCase();
    for (const id of present.graph.children(parent.node)) {
      yield* edits.prepare(present, id);
      yield;
      const { edges, summary } = present.digest(id);
      const edge = edges.find(({ node }) => node === parent.node);
      const reader = present.project.node(id);
      const branch = edge && usedBy(edge).some(isIt) ? present.model(id)?.branches[0] : undefined;
      if (!reader || !branch) continue;
      const sent = membersSentToElse(branch, parent, members);
      if (sent.length > 0) found.set(reader, sent);
      for (const { name, lineage, set } of summary?.columns ?? []) {
        const carries = lineage.sources.some(
          (each) => each.node === parent.node && isIt(each.column),
        );
        const admits = !set || members.some((member) => set.members.includes(member));
        if (carries && admits && !lineage.change)
          columns.set(`${id} ${name}`, { node: id, column: name });
      }
    }
  }
  return [...found].map(([reader, sent]) => ({ reader, members: sent }));
}

/** The columns of a node that its children named, also through stars that pass them on. */
export function* columnsRead(id: NodeId, edits: Edits): Generator<void, string[]> {
  const side = edits.baseline;
  const names = new Set<string>();
  const passing = new Set([id]);
  for (const parent of passing)
    for (const child of side.graph.children(parent)) {
      yield* edits.prepare(side, child);
      const { edges, summary } = side.digest(child);
      const made = (parent === id ? undefined : side.summary(parent)?.columns) ?? [];
      for (const name of edges.filter(({ node }) => node === parent).flatMap(usedBy))
        if (!columnFinder(made)(name)) names.add(name.toLowerCase());
      // Behind two stars, a name may be either table's.
      if (summary?.passesOn.length === 1 && summary.passesOn[0]?.node === parent)
        passing.add(child);
    }
  return [...names];
}

function usedBy({ carried, transformed, joinedOn, shapesRows, aggregated }: Edge): string[] {
  return [...carried, ...transformed, ...joinedOn, ...shapesRows, ...aggregated];
}

/** `count(*)` names no column, and still counts the rows. */
function aggregatesRows(child: Node, edge: Edge | undefined, present: Analysis): boolean {
  if (!edge || edge.aggregated.length > 0) return edge !== undefined;
  const branch = present.model(child.id)?.branches[0];
  return (branch?.relations ?? []).some(
    (relation) =>
      relation.kind === 'aggregate' &&
      relation.measures.some((measure) =>
        measure.arguments.every(({ kind }) => kind === 'literal'),
      ) &&
      reachedFrom(relation).some((each) => each.kind === 'scan' && each.node === edge.node),
  );
}

function starsOver(child: Node, parent: Node, side: Analysis): boolean {
  const summary = side.project.node(child.id) && side.summary(child.id);
  return summary?.passesOn.some(({ node }) => node === parent.id) ?? false;
}

/** Whether the reader's output lost the column too. */
function passesAll(child: Node, parent: Node, name: string, edits: Edits): boolean {
  const old = edits.baseline.summary(edits.idThen(child.id))?.columns ?? [];
  const now = new Set(edits.present.summary(child.id)?.columns.map((column) => column.name));
  return old.some(
    ({ name: shown, lineage }) =>
      !now.has(shown) &&
      lineage.sources.some(
        ({ node, column }) => node === parent.id && column.toLowerCase() === name,
      ),
  );
}

function stillNames(child: Node, name: string, present: Analysis): boolean {
  const relations = present.model(child.id)?.branches.flatMap((branch) => branch.relations) ?? [];
  return relations
    .flatMap(expressionsOf)
    .flatMap(partsOf)
    .some((part) => {
      if (part.kind === 'unresolved') return part.name.toLowerCase() === name;
      return part.kind === 'column' && part.column.name.toLowerCase() === name;
    });
}

function stillRefers(child: Node, gone: Node, { project }: Analysis): boolean {
  const calls = child.language === 'sql' ? project.render(child.id).branches?.[0].calls : undefined;
  if (!calls) return (project.text(child.id) ?? gone.name).split(/\W+/).includes(gone.name);
  return calls.some(
    (call) =>
      call.kind === 'reference' && call.node === undefined && call.reference.name === gone.name,
  );
}

function readAt(child: Node, parent: Node, present: Analysis): Place | undefined {
  const calls =
    child.language === 'sql' ? present.project.render(child.id).branches?.[0].calls : [];
  const span = calls?.find(
    (call) =>
      call.kind === 'reference' &&
      (call.node === undefined ? call.reference.name === parent.name : call.node === parent.id),
  )?.span;
  return span ? { file: child.file, start: span.start, end: span.end } : present.placeOf(child.id);
}
