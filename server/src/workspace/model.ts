import {
  documentedNames,
  undescribedSummary,
  withColumns,
  withDeclarations,
  type Declarations,
} from '../facts/declared';
import type { Parent, PlanFacts, Summary } from '../facts/facts';
import { inferFacts } from '../facts/infer';
import { duplicatesPassedOn, withCounts, type CountedKey } from '../facts/observed';
import { summaryOfOutput } from '../facts/output';
import { partitionOf, storageOf, type Storage } from '../facts/storage';
import { storedSummary } from '../facts/stored-summary';
import { bindQuery } from '../plan/bind';
import type { Catalog } from '../plan/catalog';
import { liveRelations } from '../plan/live';
import type { Plan, Relation } from '../plan/plan';
import type { Node, NodeId } from '../project/node';
import type { Project } from '../project/project';
import type { RenderedBranch } from '../project/rendering';
import type { Dialect } from '../sql/dialects';
import { parseQuery } from '../sql/parse';
import { tokenize } from '../sql/tokenize';
import type { Span } from '../text/span';

/** Everything worked out from one node's SQL. It is large, so few are kept: see `Digest`. */
export interface ReadModel {
  readonly branches: readonly [AnalysedBranch, ...AnalysedBranch[]];
  readonly storage: Storage;
  /** What the SQL and the config say of the table, without the node's own tests. */
  readonly own: Summary;
  /** What children see. */
  readonly summary: Summary;
  /** The first thing that could not be read, if there was one. */
  readonly gap: Gap | undefined;
}

export interface AnalysedBranch {
  readonly rendered: RenderedBranch;
  readonly plan: Plan;
  /** The operators that the result depends on. */
  readonly relations: readonly Relation[];
  readonly facts: PlanFacts;
  readonly summary: Summary;
  readonly gap: Gap | undefined;
}

/** Why something could not be read. The span is in the node's own file. */
export interface Gap {
  readonly reason: string;
  readonly span?: Span | undefined;
}

/** A file with nothing but comments and config, such as a placeholder. Nothing in it is hidden. */
export const BLANK: Gap = { reason: 'the file has no SQL' };

export type Parents = (id: NodeId) => Parent | undefined;

/** Renders, parses, binds and infers. A node of which nothing can be read gives only a gap. */
export function readModel(
  node: Node,
  project: Project,
  parents: Parents,
  counts: readonly CountedKey[] = [],
): ReadModel | Gap {
  const rendering = project.render(node.id);
  if (rendering.fault) return { reason: rendering.fault.message, span: rendering.fault.span };
  const declarations = declarationsOf(node, project);
  const [first, ...others] = rendering.branches;
  if (others.length === 0 && isBlank(first, declarations.dialect)) return BLANK;
  const full = readBranch(first, declarations, parents, undescribedSummary(declarations));
  if ('reason' in full) return full;

  // What `this` holds depends on earlier runs, so only its columns are known.
  const names = full.summary.columns.map(({ name }) => name);
  const blank = undescribedSummary({
    ...declarations,
    properties: { columns: [], assertions: [] },
  });
  const self =
    others.length > 0 ? { ...withColumns(blank, names), open: full.summary.open } : blank;
  const later = others.map((branch) => readBranch(branch, declarations, parents, self));
  const storage = storageOf(node, project.config(node.id), project.incrementalStrategy(node.id));
  const own = storedSummary(
    full.summary,
    later.map((branch) => ('reason' in branch ? undefined : branch.summary)),
    { node: node.id, storage, dialect: declarations.dialect },
  );
  const laterGap = later.map((branch) => ('reason' in branch ? branch : branch.gap)).find(Boolean);
  const declared = withDeclarations(own, declarations);
  // What a merge or a snapshot keeps of its input is not every row.
  const duplicates = storage.kind === 'replaced' ? duplicatesPassedOn(full.plan.root, parents) : [];
  return {
    branches: [full, ...later.filter((branch) => 'plan' in branch)],
    storage,
    own,
    summary: withCounts(duplicates.length > 0 ? { ...declared, duplicates } : declared, counts),
    gap:
      full.gap ?? (laterGap && { ...laterGap, reason: `on incremental runs: ${laterGap.reason}` }),
  };
}

/** What YAML alone says of a node. */
export function declaredSummary(node: Node, project: Project): Summary {
  const declarations = declarationsOf(node, project);
  return withDeclarations(undescribedSummary(declarations), declarations);
}

export function hasSql({ kind, language }: Node): boolean {
  return language === 'sql' || (kind === 'snapshot' && language === 'yaml');
}

/** A macro that wrote nothing may have been misread, so that is no blank file. */
function isBlank({ text, calls }: RenderedBranch, dialect: Dialect): boolean {
  return calls.every(({ kind }) => kind === 'config') && tokenize(text, dialect).length === 0;
}

function declarationsOf({ id, label }: Node, project: Project): Declarations {
  return {
    node: id,
    label,
    properties: project.properties(id),
    dialect: project.engine().dialect,
    partition: partitionOf(project.config(id)),
  };
}

function readBranch(
  rendered: RenderedBranch,
  { node, label, properties, dialect }: Declarations,
  parents: Parents,
  self: Summary,
): AnalysedBranch | Gap {
  const gapAt = (span: Span, reason: string): Gap => ({
    reason,
    span: rendered.map.toSource(span),
  });
  const parsed = parseQuery(rendered.text, dialect);
  if ('fault' in parsed) {
    // A hole that the parser could not place is likelier the cause than the SQL around it.
    const hole = rendered.holes.findLast(({ offset }) => offset <= parsed.fault.span.start);
    const after = hole ? ` (after a part that is unknown: ${hole.reason})` : '';
    return gapAt(parsed.fault.span, parsed.fault.message + after);
  }
  const parent: Parents = (id) =>
    id === node ? { label, raw: false, summary: self } : parents(id);
  const catalog: Catalog = {
    table(parts) {
      const id = rendered.relations.get(parts.join('.').toLowerCase());
      const found = id === undefined ? undefined : parent(id);
      if (id === undefined || !found) return undefined;
      return {
        node: id,
        label: found.label,
        columns: found.summary.columns,
        open: found.summary.open,
      };
    },
  };
  const bound = bindQuery(parsed.query, catalog, dialect, documentedNames(properties));
  if ('fault' in bound) return gapAt(bound.fault.span, bound.fault.message);
  const { plan } = bound;
  const facts = inferFacts(plan, { node, branch: rendered.name, dialect, parent });
  const [offset] = parsed.holes;
  const reason =
    rendered.holes.find((hole) => hole.offset === offset)?.reason ?? 'an unknown character';
  return {
    rendered,
    plan,
    relations: liveRelations(plan),
    facts,
    summary: summaryOfOutput(plan, facts, node),
    gap: offset === undefined ? undefined : gapAt({ start: offset, end: offset + 1 }, reason),
  };
}
