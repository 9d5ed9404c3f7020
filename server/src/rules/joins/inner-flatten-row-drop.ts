import { resolved } from '../../facts/definitions';
import { quoted } from '../../facts/evidence';
import { usageOf } from '../../facts/usage';
import type { Expression } from '../../plan/plan';
import { nameOf } from '../../plan/relation-name';
import { columnsIn, expressionsOf, outputOf } from '../../plan/walk';
import { nameOfValue } from '../groupings';
import { defineRule, relationsOf } from '../rule';
import { restOfFrom } from './flow';

export const innerFlattenRowDrop = defineRule({
  name: 'inner_flatten_row_drop',
  severity: 'info',
  summary: 'An inner UNNEST or FLATTEN drops the rows whose array is empty or NULL.',
  why:
    'A row with no elements has nothing to be paired with, and is missing from the result and ' +
    'from any count of it. Use LEFT JOIN, `outer => true` or EXPLODE_OUTER to keep it.',
  quiet:
    'The join is outer, the array is built in place or is a series, a condition tests the array ' +
    'or its elements, only the elements are used, or a macro or a loop wrote the join.',
  example: {
    bad: `select p.product_id, word
from {{ ref('products') }} as p
cross join unnest(regexp_extract_all(p.name, '[a-z]+')) as words (word)`,
    good: `select p.product_id, word
from {{ ref('products') }} as p
left join unnest(regexp_extract_all(p.name, '[a-z]+')) as words (word) on true`,
  },
  *check(context) {
    for (const join of relationsOf(context, 'join')) {
      const { type, left, right } = join;
      if (type !== 'inner' || right.kind !== 'expand' || !FLATTENS.test(right.name)) continue;
      const array = right.arguments.find((each) => columnsIn(each).length > 0);
      if (!array || isNeverEmpty(resolved(array, context.plan))) continue;
      const involved = new Set([...outputOf(right), ...columnsIn(array)]);
      const conditions = [join, ...restOfFrom(join, context)].flatMap(expressionsOf);
      if (conditions.flatMap(columnsIn).some((column) => involved.has(column))) continue;
      const usage = usageOf(context);
      if (!outputOf(left).some((column) => !involved.has(column) && usage.matters(column)))
        continue;
      if (context.writing.isGenerated(join.keywords)) continue;
      const name = nameOfValue(array);
      yield {
        at: join,
        about: [nameOf(left), name],
        message: `Rows of ${quoted(nameOf(left))} whose ${quoted(name)} gives no elements are dropped.`,
      };
    }
  },
});

const FLATTENS = /unnest|flatten|explode|inline|array_elements|json_each/;

/** Functions whose result has an element for any input that was meant to have one. */
const BUILDS_ARRAY =
  /^(?:array|array_construct|list_value|map|sequence|range|generate_\w+|(?:string_)?split|string_to_array)$/;

function isNeverEmpty(array: Expression): boolean {
  if (array.kind === 'cast') return isNeverEmpty(array.operand);
  return array.kind === 'call' && BUILDS_ARRAY.test(array.name);
}
