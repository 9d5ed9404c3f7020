import { describe, expect, it } from 'vitest';
import { defineRule, relationsOf, type FixEdit } from '../../server/src/rules/rule';
import type { Span } from '../../server/src/text/span';
import { fixed } from '../support/fixes';

type Sides = Readonly<Record<'whole' | 'left' | 'right', Span>>;

/** Applies these edits as the fix of a rule that finds each `where a > b`. */
function edited(sql: string, editsOf: (sides: Sides) => FixEdit[], files = {}): string | undefined {
  const rule = defineRule({
    name: 'greater',
    severity: 'warning',
    summary: '',
    why: '',
    quiet: '',
    example: { bad: '', good: '' },
    *check(context) {
      for (const { condition: at } of relationsOf(context, 'filter')) {
        if (at.kind !== 'compare' || at.operator !== '>') continue;
        const edits = editsOf({ whole: at.span, left: at.left.span, right: at.right.span });
        yield { at, message: '', about: [], fixes: [{ title: 'Turn', edits }] };
      }
    },
  });
  return fixed('greater', sql, { rules: [rule], files }).Turn;
}

const turn = ({ whole, left, right }: Sides) => [{ span: whole, parts: [right, ' < ', left] }];
const FROM = "select * from {{ ref('orders') }}";

describe('a fix', () => {
  it('edits the template at the place of the rendered SQL', () => {
    expect(edited(`${FROM} where total > 1`, turn)).toBe(`${FROM} where 1 < total`);
  });

  it('moves a whole tag, on either side', () => {
    expect(edited(`${FROM} where {{ 'total' }} > {{ var('least', 5) }}`, turn)).toBe(
      `${FROM} where {{ var('least', 5) }} < {{ 'total' }}`,
    );
  });

  it('never writes over what a tag wrote', () => {
    const overwrite = ({ whole }: Sides) => [{ span: whole, parts: ['5 < total'] }];
    expect(edited(`${FROM} where total > {{ var('least', 5) }}`, overwrite)).toBeUndefined();
  });

  it('never edits through a macro', () => {
    const files = { 'macros/big.sql': '{% macro big() %}total > 1{% endmacro %}' };
    expect(edited(`${FROM} where {{ big() }}`, turn, files)).toBeUndefined();
  });

  it('does not move text out of a block', () => {
    expect(
      edited(`${FROM} where total {% if true %} + 1 {% endif %} + 2 > 1`, turn),
    ).toBeUndefined();
  });

  it('is withheld where a loop would repeat it', () => {
    const branch = `${FROM} where total > {{ n }} {{ 'union all' if not loop.last }}`;
    expect(edited(`{% for n in [1, 2] %} ${branch} {% endfor %}`, turn)).toBeUndefined();
  });

  it('keeps comments', () => {
    expect(edited(`${FROM}\nwhere total /* net */ > -- strictly\n  1 order by 1`, turn)).toBe(
      `${FROM}\nwhere  /* net */ -- strictly\n  1 < total order by 1`,
    );
  });

  it("writes the file's own line endings", () => {
    const split = ({ whole, left, right }: Sides) => [{ span: whole, parts: [left, '\n<', right] }];
    expect(edited(`${FROM}\r\nwhere total > 1\r\n`, split)).toBe(
      `${FROM}\r\nwhere total\r\n<1\r\n`,
    );
  });

  it.each([
    ['leaves the finding', ' > 1 + '],
    ['breaks the SQL', ' < < '],
    ['would be read as Jinja', " <> '{{ 1 }}' || "],
  ])('is withheld if it %s', (_, text) => {
    const put = ({ whole, left, right }: Sides) => [{ span: whole, parts: [left, text, right] }];
    expect(edited(`${FROM} where total > 1`, put)).toBeUndefined();
  });
});
