import { bindQuery } from '../../server/src/plan/bind';
import type { Catalog, Table } from '../../server/src/plan/catalog';
import type { Column } from '../../server/src/plan/expression';
import type {
  Expression,
  Measure,
  Ordering,
  Plan,
  Relation,
  WindowCall,
} from '../../server/src/plan/plan';
import { inputsOf, isOpen, operandsOf, outputOf } from '../../server/src/plan/walk';
import { type DialectName, DIALECTS } from '../../server/src/sql/dialects';
import { parseQuery } from '../../server/src/sql/parse';
import { HOLE } from '../../server/src/text/span';
import { faultsOf } from './invariants';

/** `t`, `u` and `v` are closed, `half` lists one of its columns, and any other table is unknown. */
const TABLES: Record<string, string> = { t: 'a b c', u: 'a d', v: 'd a e', half: 'h ...' };

export function catalogOf(tables: Record<string, string> = TABLES): Catalog {
  const entries = Object.entries(tables).map(([node, list]): [string, Table] => {
    const names = list.split(' ').filter((name) => name !== '...');
    const columns = names.map((name) => ({
      name: name.replaceAll('"', ''),
      quoted: name.startsWith('"'),
    }));
    return [node, { node, columns, open: list.endsWith('...') }];
  });
  const byName = new Map(entries);
  return { table: (parts) => byName.get(parts.join('.')) };
}

export interface Options {
  readonly dialect?: DialectName;
  readonly tables?: Record<string, string>;
  readonly wanted?: readonly string[];
}

/** Binds SQL in which HOLE stands for a hole, and checks that the plan is well formed. */
export function planOf(sql: string, { dialect = 'duckdb', tables, wanted }: Options = {}): Plan {
  const parsed = parseQuery(sql.replaceAll('HOLE', HOLE), DIALECTS[dialect]);
  if ('fault' in parsed) throw new Error(parsed.fault.message);
  const bound = bindQuery(parsed.query, catalogOf(tables), DIALECTS[dialect], wanted);
  if ('fault' in bound) throw new Error(bound.fault.message);
  const faults = faultsOf(bound.plan);
  if (faults.length > 0) throw new Error(faults.join('\n'));
  return bound.plan;
}

/** The result's column names, then `...` if there may be more. */
export function namesOf(sql: string, options?: Options): string {
  const { root } = planOf(sql, options);
  const names = outputOf(root).map((column) => column.name || '_');
  return [...names, ...(isOpen(root) ? ['...'] : [])].join(' ');
}

/**
 * A plan on one line, as a pipeline. A column is printed as what defines it: `t.a`, `key(t.a)`,
 * `sum(t.b)`. `x?` is an unresolved name with its candidates, and `@x` a lateral alias.
 */
export function print(sql: string, options?: Options): string {
  const plan = planOf(sql, options);
  return new Printer(plan).relation(plan.root);
}

export class Printer {
  private readonly labels = new Map<Column, () => string>();

  constructor(plan: Plan) {
    for (const relation of plan.relations) this.label(relation);
  }

  column = (column: Column): string => this.labels.get(column)?.() ?? (column.name || '_');

  relation = (relation: Relation): string => {
    const own = this.operator(relation);
    if (relation.kind === 'set') return own;
    const [input] = inputsOf(relation);
    return input ? `${this.relation(input)} | ${own}` : own;
  };

  expression = (expression: Expression): string => {
    const operands = () => operandsOf(expression).map(this.expression);
    const not = 'negated' in expression && expression.negated ? 'not ' : '';
    switch (expression.kind) {
      case 'column':
        return this.column(expression.column);
      case 'alias':
        return `@${expression.name}(${operands().join()})`;
      case 'literal':
        return expression.type === 'string' ? `'${expression.value}'` : expression.value;
      case 'hole':
        return 'HOLE';
      case 'unresolved':
        return `${expression.name}?${expression.candidates.map(aliasOf).join('/')}`;
      case 'word':
        return `<${expression.word}>`;
      case 'and':
      case 'or':
        return `(${operands().join(` ${expression.kind} `)})`;
      case 'compare':
        return operands().join(` ${expression.operator} `);
      case 'is':
        return `${operands().join()} is ${not}${expression.test}`;
      case 'cast':
        return `${operands().join()}::${expression.type.name}`;
      case 'call':
        return `${expression.name}(${operands().join(', ')})`;
      case 'subquery':
        return [...operands(), `${not}${expression.form}{${this.relation(expression.query)}}`].join(
          ' ',
        );
      default:
        return `${not}${expression.kind}(${operands().join(', ')})`;
    }
  };

  private operator(relation: Relation): string {
    const list = (expressions: readonly Expression[]) =>
      expressions.map(this.expression).join(', ');
    const more = 'open' in relation && relation.open ? ' ...' : '';
    switch (relation.kind) {
      case 'scan':
        return relation.name;
      case 'cte':
        return `${relation.cte.name}{${this.relation(relation.cte.body)}}`;
      case 'values':
        return `values ${relation.rows.map((row) => `(${list(row)})`).join(' ')}`;
      case 'expand':
        return `${relation.name}(${list(relation.arguments)})`;
      case 'opaque':
        return `${relation.cause}${relation.mayRepeat ? '' : ' drops'}${more}`;
      case 'filter':
        return `${relation.clause} ${this.expression(relation.condition)}`;
      case 'project': {
        const items = relation.items.map(({ column, expression, written }) => {
          const name = written === 'aliased' ? ` as ${column.name}` : '';
          return this.expression(expression) + (written === 'helper' ? ' helper' : name);
        });
        return `select ${items.join(', ')}${more}`.replace('  ', ' ');
      }
      case 'join': {
        const on = relation.condition ? ` on ${this.expression(relation.condition)}` : '';
        const how = `${relation.lateral ? ' lateral' : ''}${relation.nearest ? ' nearest' : ''}`;
        return `${relation.type}${how} [${this.relation(relation.right)}]${on}`;
      }
      case 'aggregate': {
        const sets = relation.sets?.map((set) => ` (${set.join()})`).join('') ?? '';
        const keys = list(relation.keys.map((key) => key.expression));
        return ['group', keys, relation.openKeys ? '...' : ''].filter(Boolean).join(' ') + sets;
      }
      case 'window':
        return 'window';
      case 'distinct':
        return relation.on ? `distinct on ${list(relation.on.expressions)}` : 'distinct';
      case 'sort': {
        const limit = relation.limit ? `limit ${relation.limit.count ?? '?'}` : '';
        return ['sort', this.order(relation.order), limit].filter(Boolean).join(' ');
      }
      case 'set': {
        const items = relation.items.map(({ sources }) =>
          sources.map((source) => (typeof source === 'string' ? source : source.name)).join('/'),
        );
        const arms = relation.arms.map((arm) => `[${this.relation(arm)}]`).join(' ');
        return `${relation.operator} ${arms} -> ${items.join(' ')}${more}`;
      }
      case 'pivot':
        return `pivot ${relation.cells.map((cell) => this.measure(cell)).join(', ')}${more}`;
      case 'unpivot': {
        const cells = relation.cells.map(({ sources }) => sources.map(this.column).join('/'));
        return `unpivot ${cells.join(', ')} as ${relation.labels?.join('/') ?? '?'}${more}`;
      }
    }
  }

  private label(relation: Relation): void {
    if (relation.kind === 'aggregate') {
      for (const { column, expression } of relation.keys) {
        this.labels.set(column, () => `key(${this.expression(expression)})`);
      }
      for (const each of relation.measures) this.labels.set(each.column, () => this.measure(each));
    } else if (relation.kind === 'window') {
      for (const each of relation.calls) this.labels.set(each.column, () => this.measure(each));
    } else if (relation.kind === 'join') {
      for (const { column, expression } of relation.merged) {
        this.labels.set(column, () => this.expression(expression));
      }
    } else if (['scan', 'cte', 'expand'].includes(relation.kind)) {
      for (const column of outputOf(relation)) {
        this.labels.set(column, () => `${aliasOf(relation)}.${column.name}`);
      }
    } else if (relation.kind === 'opaque') {
      for (const column of relation.columns) {
        this.labels.set(column, () => `${relation.cause}.${column.name}`);
      }
    }
  }

  private measure(measure: Measure | WindowCall): string {
    const operands = measure.arguments.map(this.expression).join(', ');
    const order = measure.order.length > 0 ? ` by ${this.order(measure.order)}` : '';
    const call = `${measure.name}(${measure.distinct ? 'distinct ' : ''}${operands}${order})`;
    const filter = measure.filter ? ` if ${this.expression(measure.filter)}` : '';
    if (!('over' in measure)) return call + filter;
    const partition = measure.over.partition.map(this.expression).join(', ');
    return `${call}${filter} over (${partition}; ${this.order(measure.over.order)})`;
  }

  private order(order: readonly Ordering[]): string {
    return order
      .map((item) => this.expression(item.expression) + (item.descending ? ' desc' : ''))
      .join(', ');
  }
}

function aliasOf(relation: Relation): string {
  if (relation.kind === 'expand') return relation.alias || relation.name;
  return ('alias' in relation && relation.alias) || relation.kind;
}
