import { quoted } from '../../facts/evidence';
import { nameOfValue } from '../groupings';
import { defineRule } from '../rule';
import { partsIn } from './parts';

export const duckdbFullMatch = defineRule({
  name: 'duckdb_full_match',
  severity: 'error',
  summary: 'On DuckDB before 2.0, `~` is given plain text, and so only tests for equality.',
  why:
    'Postgres searches for the pattern anywhere in the string, but DuckDB before 2.0 requires it ' +
    'to match the whole string. Use `regexp_matches` to search, or `=` if equality is meant: ' +
    'each means the same in every version. A project that runs only on 2.0 or later, where `~` ' +
    'searches, can turn this rule off.',
  quiet: 'The engine is not DuckDB, or the pattern has a metacharacter or is not a literal.',
  example: {
    bad: `select product_id from {{ ref('products') }} where name ~ 'Mug'`,
    good: `select product_id from {{ ref('products') }} where regexp_matches(name, 'Mug')`,
  },
  *check(context) {
    if (!context.engine.dialect.tildeMatchesWhole) return;
    for (const { expression } of partsIn(context)) {
      if (expression.kind !== 'call' || !['~', '!~'].includes(expression.name)) continue;
      const [text, pattern] = expression.arguments;
      if (!text || pattern?.kind !== 'literal' || pattern.type !== 'string') continue;
      if (pattern.value === '' || METACHARACTER.test(pattern.value)) continue;
      const negated = expression.name === '!~';
      const name = nameOfValue(text);
      const between = { start: text.span.end, end: pattern.span.start };
      const call = [`${negated ? 'not ' : ''}regexp_matches(`, text.span, ', ', pattern.span, ')'];
      yield {
        at: expression,
        about: [name, pattern.value],
        message:
          `This ${negated ? 'excludes' : 'matches'} only rows where ${quoted(name)} is exactly ${quoted(pattern.value)}, ` +
          `not those that contain it: on DuckDB before 2.0, ${quoted(expression.name)} must match the whole string.`,
        fixes: [
          {
            title: 'Search with regexp_matches',
            edits: [{ span: { start: text.span.start, end: pattern.span.end }, parts: call }],
          },
          {
            title: 'Compare the whole string',
            edits: [{ span: between, parts: [negated ? ' <> ' : ' = '] }],
          },
        ],
      };
    }
  },
});

const METACHARACTER = /[\\^$.|?*+()[\]{}]/;
