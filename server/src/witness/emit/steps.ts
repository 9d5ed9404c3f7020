import { columnFinder } from '../../facts/names';
import type { Column } from '../../plan/expression';
import type {
  Aggregate,
  Computed,
  Distinct,
  Expand,
  Expression,
  Filter,
  Join,
  Relation,
  Scan,
  SetOperation,
  Sort,
  Unpivot,
  Values,
  Window,
} from '../../plan/plan';
import { nameOf } from '../../plan/relation-name';
import { conjunctsOf, outputOf, withoutAlias } from '../../plan/walk';
import { translate } from './expressions';
import type { Manner } from './manners';
import type { Subject } from './program';
import { excerpt } from './stand-ins';

/** An operator in the form in which it is run. */
export type Step =
  /** `why` is present if it could not have been run. */
  | { readonly kind: 'input'; readonly why?: string }
  | { readonly kind: 'skip'; readonly input: Relation }
  /** A CTE's body, or a parent's query, is `shared` by all who read it. */
  | {
      readonly kind: 'project';
      readonly input: Relation;
      readonly items: readonly Computed[];
      readonly shared: boolean;
    }
  | Elements
  | Stack
  | Pick<Aggregate, 'kind' | 'input' | 'keys' | 'sets' | 'measures'>
  | (Sort & { readonly offset: number })
  | Values
  | Filter
  | Join
  | Window
  | Distinct
  | Unpivot;

/** A row for each element of a list. A column that is not described is NULL. */
export interface Elements {
  readonly kind: 'elements';
  readonly list: Expression;
  readonly element: Column;
  readonly positions: readonly { readonly column: Column; readonly first: number }[];
  readonly others: readonly Column[];
}

export interface Stack extends Pick<SetOperation, 'kind' | 'operator' | 'all' | 'arms'> {
  /** One value for each arm. */
  readonly items: readonly { readonly column: Column; readonly values: readonly Expression[] }[];
}

export interface Setting {
  readonly text: string;
  readonly manner: Manner;
  feedOf(scan: Scan): Subject | undefined;
}

export function stepOf(relation: Relation, setting: Setting): Step {
  switch (relation.kind) {
    case 'scan':
      return scanned(relation, setting.feedOf(relation));
    case 'cte':
      return {
        kind: 'project',
        input: relation.cte.body,
        items: relation.items.map(copied),
        shared: true,
      };
    case 'project':
      return { kind: 'project', input: relation.input, items: relation.items, shared: false };
    case 'expand':
      return (
        elementsOf(relation, setting) ?? { kind: 'input', why: 'its elements cannot be worked out' }
      );
    case 'opaque':
      if (
        relation.input &&
        relation.columns.length === 0 &&
        (relation.cause === 'hole' || !relation.mayRepeat)
      ) {
        return { kind: 'skip', input: relation.input };
      }
      return {
        kind: 'input',
        why: relation.cause === 'recursion' ? 'it is recursive' : 'it could not be read',
      };
    case 'filter':
      return relation.clause === 'sample' ? { kind: 'skip', input: relation.input } : relation;
    case 'join':
      return relation.nearest && !isAsOf(relation)
        ? { kind: 'input', why: 'the join cannot be run' }
        : relation;
    case 'sort': {
      const { limit, input } = relation;
      if (limit && limit.count === undefined) return { kind: 'skip', input };
      // The plan has no use for an offset, and does not keep it.
      const written = limit ? setting.text.slice(limit.span.start, limit.span.end) : '';
      const [, after, before] = /\boffset\s+(\d+)|(\d+)\s*,/i.exec(written) ?? [];
      return { ...relation, offset: Number(after ?? before ?? 0) };
    }
    case 'set':
      return stackOf(relation);
    case 'pivot':
      if (relation.otherwise) return { kind: 'input', why: 'the pivot cannot be run' };
      return {
        kind: 'aggregate',
        input: relation.input,
        keys: relation.groups.map(copied),
        measures: relation.cells,
      };
    case 'unpivot': {
      const isKnown = relation.cells.every(
        ({ sources }) => sources.length === relation.labels?.length,
      );
      return isKnown ? relation : { kind: 'input', why: 'its columns are not known' };
    }
    default:
      return relation;
  }
}

export function referenceTo(column: Column): Expression {
  return { kind: 'column', column, span: column.span };
}

/** What the user calls an operator whose rows are given. */
export function labelOf(relation: Relation, { plan, text }: Subject): string {
  if (relation.kind === 'opaque' && !relation.input) return excerpt(text, relation.span);
  return plan.ctes.find(({ body }) => body === relation)?.name ?? nameOf(relation);
}

function copied({ column, source }: { column: Column; source: Column }): Computed {
  return { column, expression: referenceTo(source) };
}

/** A column that only a star can supply. */
function unlisted({ name, span }: Column, relation: Relation): Expression {
  return { kind: 'unresolved', name, span, candidates: [relation] };
}

function scanned({ columns }: Scan, parent: Subject | undefined): Step {
  if (!parent) return { kind: 'input' };
  const input = parent.plan.root;
  const find = columnFinder(outputOf(input));
  const items = columns.map((column) => {
    const source = find(column.name);
    return { column, expression: source ? referenceTo(source) : unlisted(column, input) };
  });
  return { kind: 'project', input, items, shared: true };
}

function stackOf({ kind, operator, all, arms, items }: SetOperation): Stack {
  const valuesOf = ({ column, sources }: SetOperation['items'][number]) =>
    arms.map((arm, index): Expression => {
      const source = sources[index] ?? 'padded';
      if (source === 'padded')
        return { kind: 'literal', type: 'null', value: 'null', span: column.span };
      return source === 'unknown' ? unlisted(column, arm) : referenceTo(source);
    });
  return {
    kind,
    operator,
    all,
    arms,
    items: items.map((item) => ({ column: item.column, values: valuesOf(item) })),
  };
}

function isAsOf({ condition, type }: Join): boolean {
  const operators = (condition ? conjunctsOf(condition) : []).map((each) =>
    each.kind === 'compare' ? each.operator : '',
  );
  const near = operators.filter((operator) => operator !== '=');
  return (type === 'inner' || type === 'left') && near.length === 1 && /^[<>]=?$/.test(near.join());
}

/** For each function that returns a list's elements: which column has them, and where positions start. */
const EXPANDERS: ReadonlyMap<string, { element: number; first?: number; list?: string }> = new Map([
  ['unnest', { element: 0 }],
  ['explode', { element: 0 }],
  ['explode_outer', { element: 0 }],
  ['posexplode', { element: 1, first: 0 }],
  ['posexplode_outer', { element: 1, first: 0 }],
  ['flatten', { element: 4, first: 0 }],
  ['split_to_table', { element: 2, first: 1, list: 'split' }],
  ['string_to_table', { element: 0, list: 'split' }],
  ['regexp_split_to_table', { element: 0, list: 'regexp_split' }],
  ['generate_series', { element: 0, list: 'generate_series' }],
  ['range', { element: 0, list: 'range' }],
]);

function elementsOf(
  { name, arguments: operands, items, span }: Expand,
  { manner }: Setting,
): Elements | undefined {
  const known = EXPANDERS.get(name);
  const element = known && items[known.element]?.column;
  const list: Expression | undefined = known?.list
    ? { kind: 'call', name: known.list, arguments: operands, span }
    : operands[0];
  if (!element || !list) return undefined;
  const rest = items.filter(({ column }) => column !== element);
  const others = rest.filter(({ role }) => role === 'element').map(({ column }) => column);
  // More columns are a struct's fields, or a second list's elements.
  if (known.element === 0 && (others.length > 0 || (!known.list && operands.length > 1)))
    return undefined;
  const made = withoutAlias(list);
  if (made.kind === 'call' && !translate(made, manner)) return undefined;
  const first = known.first ?? manner.firstIndex;
  const positions = rest
    .filter(({ role }) => role === 'position')
    .map(({ column }) => ({ column, first }));
  return { kind: 'elements', list, element, positions, others };
}
