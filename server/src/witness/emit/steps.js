import { nameOf } from '../../facts/cardinality';
import { columnFinder } from '../../facts/names';
import { conjunctsOf, outputOf, withoutAlias } from '../../plan/walk';
import { translate } from './expressions';
export function stepOf(relation, setting) {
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
export function referenceTo(column) {
  return { kind: 'column', column, span: column.span };
}
/** What the user calls an operator whose rows are given. */
export function labelOf(relation, { plan }) {
  return plan.ctes.find(({ body }) => body === relation)?.name ?? nameOf(relation);
}
function copied({ column, source }) {
  return { column, expression: referenceTo(source) };
}
/** A column that only a star can supply. */
function unlisted({ name, span }, relation) {
  return { kind: 'unresolved', name, span, candidates: [relation] };
}
function scanned({ columns }, parent) {
  if (!parent) return { kind: 'input' };
  const input = parent.plan.root;
  const find = columnFinder(outputOf(input));
  const items = columns.map((column) => {
    const source = find(column.name);
    return { column, expression: source ? referenceTo(source) : unlisted(column, input) };
  });
  return { kind: 'project', input, items, shared: true };
}
function stackOf({ kind, operator, all, arms, items }) {
  const valuesOf = ({ column, sources }) =>
    arms.map((arm, index) => {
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
function isAsOf({ condition, type }) {
  const operators = (condition ? conjunctsOf(condition) : []).map((each) =>
    each.kind === 'compare' ? each.operator : '',
  );
  const near = operators.filter((operator) => operator !== '=');
  return (type === 'inner' || type === 'left') && near.length === 1 && /^[<>]=?$/.test(near.join());
}
/** For each function that returns a list's elements: which column has them, and where positions start. */
const EXPANDERS = new Map([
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
function elementsOf({ name, arguments: operands, items, span }, { manner }) {
  const known = EXPANDERS.get(name);
  const element = known && items[known.element]?.column;
  const list = known?.list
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
