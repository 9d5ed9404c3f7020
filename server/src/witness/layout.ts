import { columnFinder } from '../facts/names';
import { sourcesOf } from '../plan/live';
import type { Column } from '../plan/expression';
import type { Expression, Relation } from '../plan/plan';
import { inputsOf } from '../plan/walk';
import type { NodeId } from '../project/node';
import { emitProgram } from './emit/emit';
import type { InputTable, Program, ProgramOptions, Subject } from './emit/program';
import { positionIn, type Table, type TableColumn } from './tables';

export type Feeds = ReadonlyMap<NodeId, Subject>;

/** Which operators a query's operators read, through CTEs, subqueries and parents that are run. */
export class Routes {
  private readonly below = new Map<Relation, ReadonlySet<Relation>>();

  constructor(
    readonly subject: Subject,
    readonly feeds: Feeds = new Map(),
  ) {}

  reads(relation: Relation, other: Relation): boolean {
    return this.under(relation).has(other);
  }

  under(relation: Relation): ReadonlySet<Relation> {
    const known = this.below.get(relation);
    if (known) return known;
    const found = new Set(this.sourcesOf(relation));
    for (const each of found) for (const source of this.sourcesOf(each)) found.add(source);
    this.below.set(relation, found);
    return found;
  }

  sourcesOf(relation: Relation): readonly Relation[] {
    const fed = this.feedOf(relation);
    return fed ? [fed] : sourcesOf(relation);
  }

  subqueriesOf(relation: Relation): readonly Relation[] {
    if (relation.kind === 'cte') return [];
    return sourcesOf(relation).slice(inputsOf(relation).length);
  }

  /** The root of the parent that a scan reads, if that parent is run. */
  feedOf(relation: Relation): Relation | undefined {
    if (relation.kind !== 'scan' || relation.node === undefined) return undefined;
    return this.feeds.get(relation.node)?.plan.root;
  }

  subjectOf(relation: Relation): Subject {
    const owns = ({ plan }: Subject) => plan.relations[relation.id] === relation;
    return [...this.feeds.values()].find(owns) ?? this.subject;
  }
}

/** A program, and how its operators read a set of tables. */
export class Layout extends Routes {
  readonly program: Program;
  readonly root: Relation;
  private readonly tables = new Map<Relation, Table>();

  constructor(subject: Subject, options: ProgramOptions) {
    super(subject, options.feeds);
    this.root = options.root ?? subject.plan.root;
    this.program = emitProgram(subject, options);
  }

  /** Makes the tables of several programs. Those of one parent are one, with the columns of all. */
  static tablesOf(layouts: readonly Layout[]): Table[] {
    const made: (Table & { columns: TableColumn[] })[] = [];
    for (const layout of layouts) {
      const earlier = [...made];
      for (const { label, node, relations, columns } of layout.program.inputs) {
        const [first] = relations;
        if (!first) continue;
        const known = earlier.find((each) => each.label === label && each.node === node);
        const facts = known?.facts ?? layout.subjectOf(first).facts.at(first);
        const table = known ?? { label, node, facts, columns: [] };
        if (!known) made.push(table);
        const find = columnFinder([...facts.columns.keys()]);
        for (const { name, type, columns: read } of columns) {
          if (known && positionIn(table, name) >= 0) continue;
          const own = read.find((it) => facts.columns.has(it)) ?? (read[0] && find(name));
          table.columns.push({ name, type, facts: own && facts.columns.get(own) });
        }
        for (const relation of relations) layout.tables.set(relation, table);
      }
    }
    return made;
  }

  tableOf(relation: Relation | undefined): Table | undefined {
    return relation && this.tables.get(relation);
  }

  inputOf(table: Table): InputTable | undefined {
    return this.program.inputs.find(({ relations }) => this.tableOf(relations[0]) === table);
  }

  /** The table's column that a plan's column reads, or that stands in for an expression. */
  positionOf(table: Table, part: Column | Expression): number | undefined {
    const found = this.inputOf(table)?.columns.find(({ columns, standsFor }) =>
      'kind' in part ? standsFor.includes(part) : columns.includes(part),
    );
    return found && positionIn(table, found.name);
  }

  /** Whether an input under an operator stands in for an expression. */
  standsIn(expression: Expression, under: Relation): boolean {
    return this.program.inputs.some(
      ({ columns, relations }) =>
        columns.some(({ standsFor }) => standsFor.includes(expression)) &&
        relations.some((each) => each === under || this.reads(under, each)),
    );
  }
}
