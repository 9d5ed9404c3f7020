import { resolved } from '../../facts/definitions';
import { quoted } from '../../facts/evidence';
import type { Form } from '../../facts/facts';
import { formOf, formOfColumn, INSTANT_CLOCKS } from '../../facts/forms';
import type { Expression, SetOperation } from '../../plan/plan';
import { operandsOf, partsOf } from '../../plan/walk';
import { words } from '../../text/words';
import { nameOfValue } from '../groupings';
import { scopeOf } from '../joins/occurrences';
import { defineRule, relationsOf, type Report, type RuleContext } from '../rule';
import { isComparison, partsIn, type Part } from './parts';

export const timestampTypeMixing = defineRule({
  name: 'timestamp_type_mixing',
  severity: 'warning',
  summary: 'An instant meets a timestamp without a time zone, and nothing says which zone to use.',
  why:
    "The engine converts between the two with the session's time zone, so the same model gives " +
    'different hours, and near midnight different days, on a laptop and in production. Convert ' +
    'with AT TIME ZONE, or set the zone in the profile. It is only a hint when the instant is ' +
    'the clock, which is seldom needed to the hour, and a macro or a union brings it in, or it is ' +
    'cast only to measure an age with DATEDIFF or to bound a generated calendar.',
  quiet:
    'A zone is given in the expression or in the profile, either type is unknown, a macro ' +
    'casts the clock for an audit column, or the engine always converts in UTC.',
  example: {
    bad: `with paid as (select payment_id, cast(paid_on as timestamptz) as paid_at from {{ ref('payments') }})
select payment_id, cast(paid_at as timestamp) as paid_at from paid`,
    good: `with paid as (select payment_id, cast(paid_on as timestamptz) as paid_at from {{ ref('payments') }})
select payment_id, paid_at at time zone 'UTC' as paid_at from paid`,
  },
  *check(context) {
    const { dialect, timeZone } = context.engine;
    if (!dialect.convertsBySessionZone || timeZone !== undefined) return;
    for (const { expression, operator, outer } of partsIn(context)) {
      const casts = expression.kind === 'cast';
      if (casts ? !expression.type.name.includes('time') : !isComparison(expression)) continue;
      if (casts && outer?.expression.kind === 'is') continue;
      const scope = scopeOf(operator, context);
      const sides = casts ? [expression.operand, expression] : operandsOf(expression);
      const forms = sides.map((side) => formOf(side, scope));
      const [instant, naive] = [sides[forms.indexOf('instant')], sides[forms.indexOf('naive')]];
      if (!instant || !naive || (casts && naive !== expression)) continue;
      const clock = readsClock(instant, context);
      if (clock && casts && context.writing.isGenerated(instant.span)) continue;
      const [ours, theirs] = [nameOfValue(instant), nameOfValue(naive)];
      const meets = casts ? 'is cast to' : `is compared with ${quoted(theirs)},`;
      const minor =
        context.writing.isGenerated(instant.span) ||
        (casts && (isAge(outer?.expression) || boundsSeries(outer)));
      yield {
        at: expression,
        about: [expression.kind, ours, theirs],
        ...(clock && minor && { severity: 'info' }),
        message: `${ours ? quoted(ours) : 'An instant'} ${meets} a timestamp without a zone, ${DEPENDS}`,
      };
    }
    for (const set of relationsOf(context, 'set')) yield* mixedColumns(set, context);
  },
});

const DEPENDS = 'so the result shifts with the time zone of the session that builds the model.';

function* mixedColumns({ items, arms }: SetOperation, context: RuleContext): Iterable<Report> {
  const armFacts = arms.map((arm) => context.facts.at(arm));
  for (const { column, sources } of items) {
    const forms = sources.map((source, index): Form | undefined => {
      const facts = typeof source === 'string' ? undefined : armFacts[index]?.columns.get(source);
      return facts && formOfColumn(facts, context.engine.dialect);
    });
    const positions = [forms.indexOf('instant'), forms.indexOf('naive')].sort((a, b) => a - b);
    const [earlier, later] = positions.map((position) => sources[position]);
    if (typeof earlier !== 'object' || typeof later !== 'object') continue;
    const stamps = [earlier, later].some((each) =>
      readsClock({ kind: 'column', column: each, span: each.span }, context),
    );
    yield {
      at: later,
      ...(stamps && { severity: 'info' }),
      about: ['union', column.name],
      message: `${quoted(column.name)} is an instant in one branch and a timestamp without a zone in another, ${DEPENDS}`,
      related: [{ at: earlier, message: 'The branch of the other type' }],
    };
  }
}

function isAge(value: Expression | undefined): boolean {
  return value?.kind === 'call' && (value.name === 'datediff' || value.name === 'date_diff');
}

function boundsSeries(part: Part | undefined): boolean {
  if (!part) return false;
  const { expression, outer } = part;
  return (expression.kind === 'call' && SERIES.has(expression.name)) || boundsSeries(outer);
}

const SERIES = words('sequence generate_series range');

function readsClock(instant: Expression, { plan }: RuleContext): boolean {
  return partsOf(resolved(instant, plan)).some(
    (part) => part.kind === 'call' && INSTANT_CLOCKS.has(part.name),
  );
}
