import type { Proof } from '../../facts/evidence';
import type { ColumnFacts, Lineage, NullCause, Repetition, RowFacts } from '../../facts/facts';
import { proveKey } from '../../facts/keys';
import { columnFinder } from '../../facts/names';
import { liveRepetitions } from '../../facts/repetition';
import type { NodeId } from '../../project/node';
import type { Analysis } from '../analysis';
import type { Description } from '../lineage/descriptions';
import { columnOf, keyOf, sourcesOf, type ColumnName } from '../lineage/lineage';
import { flowOf } from './flow';
import type { PlanColumn } from './subject';

/** What is known of a column at one place. */
export interface ColumnMeaning {
  readonly name: string;
  readonly facts: ColumnFacts;
  /** Undefined if nothing says how it is made: it is a source's, or its model is unread. */
  readonly lineage: Lineage | undefined;
  /** The parents' columns that it is carried through, nearest first. */
  readonly hops: readonly ColumnName[];
  /** How the last of the hops makes it, if it does. */
  readonly madeUpstream: Lineage | undefined;
  readonly description: Description | undefined;
  readonly repetitions: readonly Repetition[];
  /** Present if no two rows share a value, NULLs aside. */
  readonly unique: Proof | undefined;
  /** Ways for NULL to arise in the SQL, of a column that a test says is never NULL. */
  readonly overruled: readonly NullCause[];
}

export function meaningOfColumn(
  analysis: Analysis,
  { node, branch, column, relation }: PlanColumn,
): ColumnMeaning | undefined {
  const rows = branch.facts.at(relation);
  const facts = rows.columns.get(column);
  if (!facts) return undefined;
  const flow = flowOf(branch.plan);
  // An output's description fits the same value earlier on, unless a union mixes others in.
  const own = flow
    .outputsAmong(flow.carriedFrom([column]))
    .filter((output) => {
      const lineage = branch.facts.at(branch.plan.root).columns.get(output)?.lineage;
      return lineage?.sources.length === facts.lineage.sources.length;
    })
    .map(({ name }) => describedAs(analysis, node, name))
    .find(Boolean);
  return meaningOf(analysis, { name: column.name, rows, facts, lineage: facts.lineage, own });
}

/** A column of a node's table, as its children see it. */
export function meaningOfOutput(
  analysis: Analysis,
  node: NodeId,
  column: string,
): ColumnMeaning | undefined {
  const rows = analysis.summary(node);
  const facts = rows && columnFinder(rows.columns)(column);
  if (!rows || !facts) return undefined;
  const untested = columnFinder(analysis.model(node)?.own.columns ?? [])(column);
  return {
    ...meaningOf(analysis, {
      name: facts.name,
      rows,
      facts,
      lineage: untested?.lineage,
      own: describedAs(analysis, node, column),
    }),
    overruled: facts.nullability.causes.length === 0 ? (untested?.nullability.causes ?? []) : [],
  };
}

interface Known extends Pick<ColumnMeaning, 'name' | 'facts' | 'lineage'> {
  readonly rows: RowFacts;
  readonly own: string | undefined;
}

function meaningOf(analysis: Analysis, { name, rows, facts, lineage, own }: Known): ColumnMeaning {
  const hops = lineage && !lineage.change ? hopsFrom(analysis, lineage.sources) : [];
  const last = hops.at(-1);
  const upstream = last && columnOf(analysis, last)?.lineage;
  return {
    name,
    facts,
    lineage,
    hops,
    madeUpstream: upstream?.change || (upstream?.sources.length ?? 0) > 1 ? upstream : undefined,
    description: own === undefined ? inherited(analysis, hops) : { text: own },
    repetitions: liveRepetitions(rows, facts),
    unique: proveKey(rows, [facts], { ignoringNulls: true }),
    overruled: [],
  };
}

/** The chain ends where the value is made, enters the project, or comes from a union's arms. */
function hopsFrom(analysis: Analysis, first: readonly ColumnName[]): ColumnName[] {
  const hops = new Map<string, ColumnName>();
  for (let sources = first; ;) {
    const [hop] = sources;
    if (!hop || hops.has(keyOf(hop)) || sources.some((each) => keyOf(each) !== keyOf(hop))) break;
    hops.set(keyOf(hop), hop);
    sources = columnOf(analysis, hop)?.lineage.change ? [] : sourcesOf(analysis, hop);
  }
  return [...hops.values()];
}

function inherited(analysis: Analysis, hops: readonly ColumnName[]): Description | undefined {
  for (const from of hops) {
    const text = from.node && describedAs(analysis, from.node, from.column);
    if (text) return { text, from };
  }
  return undefined;
}

function describedAs({ project }: Analysis, node: NodeId, column: string): string | undefined {
  return columnFinder(project.properties(node).columns)(column)?.description || undefined;
}
