import { definitionOf } from '../../facts/definitions';
import { COUNTS } from '../../facts/functions';
import { columnFinder } from '../../facts/names';
import type { Column } from '../../plan/expression';
import type { Aggregate, Expression, Join, Relation, Scan } from '../../plan/plan';
import { columnsIn, conjunctsOf, outputOf } from '../../plan/walk';
import type { Layout } from '../layout';
import { MAX_ROWS, type Table } from '../tables';
import type { Aim } from './aim';
import { Demands } from './demands';
import type { Sketch, SketchRow } from './sketch';
import { FREE, measured, NULL, termOf, type OptionalSide, type Row, type Term } from './terms';

/** Where in the unfolded query an operator is being given a row. */
interface Visit {
  /** Tells the reads of one CTE apart. */
  readonly path: string;
  /** The aim's operators that are still to be passed below here. */
  readonly pending: readonly Relation[];
  readonly outer: Row | undefined;
  readonly sharing: 'shared' | 'varied' | 'other' | 'fresh';
  readonly blamed: boolean;
  /** It is under a side of an outer join or a subquery, whose rows may not be needed. */
  readonly optional: boolean;
}

/** Works back from a row of a query's result to the input rows that would give it. */
export class Tracer {
  /** Demands that could not be met. The rows may do all the same. */
  readonly conflicts: true[] = [];
  private readonly demands: Demands;
  private readonly firstRows = new Map<string, SketchRow>();
  private readonly firstArms = new Map<string, Relation>();
  private readonly passed = new Map<Relation, Row[]>();
  private readonly habits;
  private round = 0;

  constructor(
    private readonly sketch: Sketch,
    private readonly layout: Layout,
    private readonly aim: Aim,
  ) {
    this.demands = new Demands(sketch, aim.waived ?? []);
    const { choices } = sketch;
    this.habits = {
      /** The share of outer joins that are matched although nothing asks for it. */
      matching: choices.sometimes(0.5) ? (choices.sometimes(0.5) ? 1 : 0.5) : 0,
      sharesOthers: !choices.sometimes(0.5),
      /** A table that is read twice gives the same row both times. */
      rereads: !choices.sometimes(0.6),
      sharingVaried: choices.sometimes(0.4) ? 0.5 : 0,
    };
  }

  trace(root: Relation): void {
    const start = {
      path: '',
      outer: undefined,
      sharing: 'other',
      blamed: false,
      optional: false,
    } as const;
    for (this.round = 0; this.round < (this.aim.count ?? 1); this.round++)
      this.rowOf(root, { ...start, pending: this.aim.through });
  }

  private expect(met: boolean): void {
    if (!met) this.sketch.add(this.conflicts, true);
  }

  private meet(condition: Expression | undefined, row: Row): void {
    for (const conjunct of condition ? conjunctsOf(condition) : [])
      this.expect(this.sketch.any([() => this.demands.holds(termOf(conjunct, row))]));
  }

  private rowOf(relation: Relation, from: Visit): Row {
    if (!this.sketch.spend()) return this.over(undefined, from, () => undefined);
    const { aim } = this;
    const isAimed = from.pending.includes(relation);
    const sharing = relation === aim.shared ? 'shared' : relation === aim.varied && 'varied';
    const visit: Visit = {
      ...from,
      path: `${from.path}/${relation.id}`,
      pending: from.pending.filter((each) => this.layout.reads(relation, each)),
      sharing: (from.sharing !== 'fresh' && sharing) || from.sharing,
      blamed: from.blamed || relation === aim.blamed,
    };
    const arrange = (row: Row): Row => {
      const demand = isAimed ? aim.at?.get(relation) : undefined;
      if (!demand) return row;
      const earlier = this.passed.get(relation) ?? [];
      this.expect(this.sketch.any([() => demand(this.demands, row, earlier)]));
      this.passed.set(relation, [...earlier, row]);
      return row;
    };
    const table = this.layout.tableOf(relation);
    if (table) return arrange(this.inputRow(relation, table, visit));
    if (relation.kind === 'join') return this.joined(relation, visit, arrange);
    const row = arrange(this.derived(relation, visit));
    if (relation.kind === 'filter') this.meet(relation.condition, row);
    return row;
  }

  private inputRow(relation: Relation, table: Table, visit: Visit): Row {
    const { sketch, habits } = this;
    const shares = {
      shared: () => true,
      varied: () => sketch.choices.sometimes(habits.sharingVaried),
      other: () => habits.sharesOthers,
      fresh: () => false,
    }[visit.sharing];
    const first = this.round === 1 && shares() ? this.firstRows.get(visit.path) : undefined;
    const rereads = this.round === 0 && habits.rereads && visit.sharing !== 'fresh';
    const known = sketch.rows.find((each) => (rereads ? each.table === table : each === first));
    const row = known ?? sketch.addRow(table);
    if (this.round === 0) this.firstRows.set(visit.path, row);
    if (visit.blamed) sketch.set(row, 'blamed', true);
    if (!visit.optional) sketch.set(row, 'needed', true);
    const cellOf = (part: Column | Expression): Term | undefined => {
      const cell = row.cells[this.layout.positionOf(table, part) ?? -1];
      return cell && { kind: 'cell', cell };
    };
    const own = outputOf(relation);
    const read = (column: Column) => (own.includes(column) ? (cellOf(column) ?? FREE) : undefined);
    return { ...this.over(undefined, visit, read), standIn: cellOf };
  }

  /** A row that defines some columns, and leaves the rest to its input. */
  private over(
    input: Row | undefined,
    visit: Visit,
    define: (column: Column) => Term | undefined,
  ): Row {
    const fallback = input ?? visit.outer;
    const row: Row = {
      get: (column) => define(column) ?? fallback?.get(column) ?? FREE,
      standIn: (expression) => fallback?.standIn(expression),
      query: (relation) => this.rowOf(relation, { ...visit, outer: row, optional: true }),
    };
    return row;
  }

  private derived(relation: Exclude<Relation, Join>, visit: Visit): Row {
    const { choices } = this.sketch;
    const empty = this.over(undefined, visit, () => undefined);
    switch (relation.kind) {
      case 'scan':
        return this.fedRow(relation, visit);
      case 'values': {
        const [values = []] = choices.inOrder(relation.rows);
        return this.over(undefined, visit, (column) => {
          const value = values[relation.columns.indexOf(column)];
          return value && termOf(value, empty);
        });
      }
      case 'expand': {
        const [list] = relation.arguments;
        const element = list ? termOf(list, empty) : FREE;
        this.sketch.any([() => this.demands.hasValue(element)]);
        return this.over(undefined, visit, (column) => {
          const item = relation.items.find((each) => each.column === column);
          return item && (item.role === 'element' ? element : FREE);
        });
      }
      case 'set': {
        const index = relation.arms.indexOf(this.armOf(relation.arms, relation.operator, visit));
        const arm = this.rowOf(relation.arms[index] ?? relation, visit);
        return this.over(arm, visit, (column) => {
          const source = relation.items.find((each) => each.column === column)?.sources[index];
          return typeof source === 'object' ? arm.get(source) : source && NULL;
        });
      }
      default:
    }
    const source = relation.kind === 'cte' ? relation.cte.body : relation.input;
    const input = source ? this.rowOf(source, visit) : empty;
    const place = choices.sometimes(0.5) ? -1 : 0;
    const row: Row = this.over(input, visit, (column) => {
      if (relation.kind === 'pivot' || relation.kind === 'unpivot') {
        const copies = relation.kind === 'pivot' ? relation.groups : relation.kept;
        const copy = copies.find((each) => each.column === column);
        if (copy) return input.get(copy.source);
        const cell = relation.cells.find((each) => each.column === column);
        if (!cell) return undefined;
        return 'sources' in cell
          ? input.get(cell.sources.at(place) ?? column)
          : measured(cell, input);
      }
      const definition = definitionOf(column, this.layout.subjectOf(relation).plan);
      if (definition?.by !== relation) return undefined;
      if (definition.kind === 'copy') return input.get(definition.source);
      if (definition.kind === 'call') {
        if (relation.kind !== 'aggregate' || !COUNTS.has(definition.call.name))
          return measured(definition.call, input);
        const grow = (size: number) => this.grow(relation, input, visit, size);
        return { kind: 'free', nullable: false, grow };
      }
      return termOf(definition.expression, input);
    });
    // A subquery that holds the aim must be given rows, whether or not a condition asks for them.
    for (const subquery of this.layout.subqueriesOf(relation))
      if (relation.kind !== 'filter' && this.leadsTo(subquery, visit) > 0) input.query(subquery);
    return row;
  }

  /** Only now and then, since the aim's own rows may fill the group. */
  private grow({ input, keys }: Aggregate, first: Row, visit: Visit, size: number): boolean {
    if (this.round > 0 || size < 2 || size > MAX_ROWS) return true;
    if (!this.sketch.choices.sometimes(0.7)) return true;
    const added: Visit = { ...visit, pending: [], sharing: 'fresh', optional: true };
    for (let count = 1; count < size; count++) {
      const row = this.rowOf(input, { ...added, path: `${visit.path}+${count}` });
      for (const { expression } of keys) {
        const [ours, theirs] = [termOf(expression, row), termOf(expression, first)];
        if (!this.demands.compare(ours, 'not distinct', theirs)) return false;
      }
    }
    return true;
  }

  private fedRow(scan: Scan, visit: Visit): Row {
    const root = this.layout.feedOf(scan);
    if (!root) return this.over(undefined, visit, () => undefined);
    const [fed, find] = [this.rowOf(root, visit), columnFinder(outputOf(root))];
    return this.over(fed, visit, (column) =>
      scan.columns.includes(column) ? fed.get(find(column.name) ?? column) : undefined,
    );
  }

  private leadsTo(relation: Relation, { pending }: Visit): number {
    return pending.filter((each) => each === relation || this.layout.reads(relation, each)).length;
  }

  private armOf(arms: readonly Relation[], operator: string, visit: Visit): Relation {
    const most = Math.max(...arms.map((arm) => this.leadsTo(arm, visit)));
    const open = arms.filter(
      (arm, at) =>
        (operator === 'union' || at === 0 || most > 0) && this.leadsTo(arm, visit) === most,
    );
    const { choices } = this.sketch;
    const moves = visit.sharing === 'varied' && choices.sometimes(0.4);
    const first = this.round > 0 && !moves ? this.firstArms.get(visit.path) : undefined;
    const arm = first ?? choices.inOrder(open)[0];
    if (!arm) throw new Error('a set operation has no arm');
    if (this.round === 0) this.firstArms.set(visit.path, arm);
    return arm;
  }

  private joined(join: Join, visit: Visit, arrange: (row: Row) => Row): Row {
    const { sketch, aim } = this;
    const padded = aim.padded?.join === join ? aim.padded.side : undefined;
    const [toLeft, toRight] = [this.leadsTo(join.left, visit), this.leadsTo(join.right, visit)];
    const flips = join.type === 'full' && toLeft === 0 && sketch.choices.sometimes(0.4);
    const keepsRight = padded ? padded === 'left' : join.type === 'right' || flips;
    const [kept, other] = keepsRight ? [join.right, join.left] : [join.left, join.right];
    const aimsRight = toRight > toLeft || (toRight === toLeft && sketch.choices.sometimes(0.5));
    const visitOf = (side: Relation): Visit =>
      (side === join.right) === aimsRight ? visit : { ...visit, pending: [] };
    const keptRow = this.rowOf(kept, visitOf(kept));
    const theirs = new Set(outputOf(other));
    const pair = (fromOther: (of: (row: Row) => Term) => Term): Row => {
      const row: Row = {
        ...this.over(keptRow, visit, (column) => {
          if (theirs.has(column)) return fromOther((it) => it.get(column));
          const merged = join.merged.find((each) => each.column === column);
          return merged && termOf(merged.expression, row);
        }),
        standIn: (expression) =>
          keptRow.standIn(expression) ??
          (this.layout.standsIn(expression, other)
            ? fromOther((it) => it.standIn(expression) ?? FREE)
            : undefined),
        query: (relation) => this.rowOf(relation, { ...visit, outer: row, optional: true }),
      };
      return row;
    };
    const isOuter = join.type !== 'inner' && join.type !== 'semi';
    const isAimed = aim.through.includes(join) || this.leadsTo(other, visitOf(other)) > 0;
    const state: { row: Row | 'padded' | undefined } = { row: undefined };
    const side: OptionalSide = {
      match: () => {
        if (state.row) return state.row === 'padded' ? undefined : state.row;
        const optional = visit.optional || (isOuter && !isAimed);
        const row = this.rowOf(other, { ...visitOf(other), outer: keptRow, optional });
        sketch.set(state, 'row', row);
        this.meet(join.condition, arrange(pair((of) => of(row))));
        return row;
      },
      pad: () => {
        if (state.row) return state.row === 'padded' ? undefined : state.row;
        sketch.set(state, 'row', 'padded');
        this.unlink(join, theirs, keptRow);
        return undefined;
      },
    };
    if (padded ?? join.type === 'anti') side.pad();
    else if (!isOuter || isAimed) side.match();
    else if (sketch.choices.sometimes(this.habits.matching)) {
      const before = this.conflicts.length;
      sketch.any([() => side.match() !== undefined && this.conflicts.length === before]);
    }
    const row = pair((of) => ({ kind: 'optional', side, of }));
    return padded ? arrange(row) : row;
  }

  /** Where a relationship or a list supplies a match, only a NULL key or list goes without. */
  private unlink({ condition, right }: Join, theirs: ReadonlySet<Column>, row: Row): void {
    const links = right.kind === 'expand' ? right.arguments : condition ? [condition] : [];
    const own = links.flatMap(columnsIn).filter((column) => !theirs.has(column));
    if (right.kind === 'expand' || this.sketch.choices.sometimes(0.3))
      this.sketch.any(own.map((column) => () => this.demands.isNull(row.get(column))));
  }
}
