import { z } from 'zod';
import type { ModelResource } from '../../project/resources/resource';
import type { Check, CheckContext, Outcome, Undecided } from '../check';
import { onCode, withFewLines, withoutPattern } from '../shapes/code';
import { inCode } from '../shapes/places';
import { row } from '../shapes/shape';
import { type Mark, marksIn } from './sql-marks';

export const MODEL_CODE_CHECKS: readonly Check[] = [
  row('MO007', 'check_model_code_does_not_contain_regexp_pattern', withoutPattern('model')),
  row('MO008', 'check_model_does_not_use_select_star', {
    summary: 'A model selects no `*`.',
    on: 'model',
    parameters: z.object({}),
    check: (model, _, context) =>
      marked(model, context, { star: () => 'selects `*`. List the columns' }),
  }),
  row('MO009', 'check_model_hard_coded_references', {
    summary: 'A model names no table by its schema.',
    on: 'model',
    parameters: z.object({}),
    check: (model, _, context) =>
      marked(model, context, {
        table: (text) => `hard-codes \`${text}\`. Use \`ref()\` or \`source()\``,
      }),
  }),
  row('MO010', 'check_model_has_semi_colon', {
    summary: "A model's code does not end with a semicolon.",
    on: 'model',
    parameters: z.object({}),
    check: (model, _, context) =>
      onCode(model, context, function* (code) {
        const end = code.text.trimEnd().length;
        if (code.text[end - 1] !== ';') return;
        const message = `\`${model.label}\` may not end with a semicolon.`;
        yield { message, at: inCode(code, { start: end - 1, end }) };
      }),
  }),
  row('MO013', 'check_model_max_number_of_lines', withFewLines('model')),
  row('MO052', 'check_model_does_not_use_cartesian_join', {
    summary: 'Each join in a model has a condition that is not constant.',
    on: 'model',
    parameters: z.object({ allow_explicit_cross_join: z.boolean().default(false) }),
    check: (model, { allow_explicit_cross_join }, context) =>
      marked(model, context, {
        'bare join': () => 'has a join with no `on` or `using`. Each join needs a condition',
        'bare unnest': () => UNNEST_IS_UNDECIDED,
        ...(!allow_explicit_cross_join && {
          'cross join': () => 'has a cross join. Each join needs a condition',
          'constant join': (text) => `joins on \`${text}\`, which is the same for all rows`,
        }),
      }),
  }),
];

/** `from t, unnest(t.items)` is no Cartesian product, so marking it could be a false alarm. */
const UNNEST_IS_UNDECIDED: Undecided = {
  undecided:
    'it joins a table function with no condition, which dbt-bouncer refuses only in SQL that it can parse',
};

/** A breach for each mark of a kind that has a predicate. */
function marked(
  model: ModelResource,
  context: CheckContext,
  predicates: Partial<Record<Mark['kind'], (text: string) => string | Undecided>>,
): Iterable<Outcome> {
  if (model.language !== 'sql') return [];
  return onCode(model, context, function* (code) {
    for (const { kind, span } of marksIn(code, context.analysis.project.engine().dialect)) {
      const text = code.text.slice(span.start, span.end).replace(/\s+/g, ' ').replaceAll('`', '');
      const predicate = predicates[kind]?.(text);
      if (typeof predicate === 'object') yield predicate;
      if (typeof predicate !== 'string') continue;
      yield { message: `\`${model.label}\` ${predicate}.`, at: inCode(code, span), about: [text] };
    }
  });
}
