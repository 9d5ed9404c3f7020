import type { Column } from '../plan/expression';
import type { CteRead, Expression, Project, Relation, Scan } from '../plan/plan';
import { columnsIn, conjunctsOf, outputOf, partsOf, withoutAlias } from '../plan/walk';

/** A relation whose rows are those of one table, one for one. */
export interface Passing {
  readonly scan: Scan;
  /** Some of the table's rows may be left out. */
  readonly filtered: boolean;
  /** The table's column behind an output column, if that is a plain copy. */
  readonly sourceOf: (shown: Column) => Column | undefined;
}

export function passingOf(start: Relation): Passing | undefined {
  const steps: (CteRead | Project)[] = [];
  let [relation, filtered] = [start, false];
  while (relation.kind !== 'scan') {
    if (relation.kind === 'cte' || relation.kind === 'project') steps.push(relation);
    else if (relation.kind === 'filter' && relation.clause === 'where') filtered = true;
    else if (relation.kind === 'sort') filtered ||= relation.limit !== undefined;
    else if (relation.kind !== 'window') return undefined;
    relation = relation.kind === 'cte' ? relation.cte.body : relation.input;
  }
  const scan = relation;
  const sourceOf = (shown: Column) => {
    const source = steps.reduce<Column | undefined>(copiedBy, shown);
    return scan.columns.find((column) => column === source);
  };
  return { scan, filtered, sourceOf };
}

function copiedBy(shown: Column | undefined, step: CteRead | Project): Column | undefined {
  if (step.kind === 'cte') return step.items.find(({ column }) => column === shown)?.source;
  const item = step.items.find(({ column }) => column === shown);
  return item && plainColumn(item.expression);
}

/**
 * The columns of one side that a join equates with something of the other. `only` is false if it
 * also restricts that side in another way.
 */
export function equatedOn(condition: Expression | undefined, side: Relation) {
  const own = new Set(outputOf(side));
  const reads = (part: Expression) => columnsIn(part).some((column) => own.has(column));
  const equated = (condition ? conjunctsOf(condition) : []).filter(reads).map((conjunct) => {
    if (conjunct.kind !== 'compare' || conjunct.operator !== '=') return undefined;
    const { left, right } = conjunct;
    const [ours, theirs] = reads(left) ? [left, right] : [right, left];
    return reads(theirs) || columnsIn(theirs).length === 0 ? undefined : plainColumn(ours);
  });
  const columns = equated.filter((column) => column !== undefined);
  const isHidden = (condition ? partsOf(condition) : []).some(({ kind }) =>
    ['hole', 'unresolved', 'subquery'].includes(kind),
  );
  return { columns: [...new Set(columns)], only: columns.length === equated.length && !isHidden };
}

function plainColumn(expression: Expression): Column | undefined {
  const plain = withoutAlias(expression);
  return plain.kind === 'column' ? plain.column : undefined;
}
