import { describe, expect, test } from 'vitest';
import { DIALECT_NAMES, DIALECTS } from '../../server/src/sql/dialects';
import { parseQuery, parseTypeName } from '../../server/src/sql/parse';
import { tokenize } from '../../server/src/sql/tokenize';
import { HOLE, type Span } from '../../server/src/text/span';
import { showExpression, showQuery, treeOf } from './print';
import { EXPRESSIONS, HOLES, QUERIES } from './samples';

describe('expressions', () => {
  test.for(EXPRESSIONS)('%s', ([sql, tree, dialect]) => {
    expect(showExpression(sql, dialect)).toBe(tree);
  });
});

describe.each([
  ['queries', QUERIES],
  ['holes', HOLES],
])('%s', (_, samples) => {
  test.for(samples)('%s', ([sql, tree, dialect]) => {
    expect(showQuery(sql, dialect)).toBe(tree);
  });
});

test('syntax that is not ambiguous reads the same in every dialect', () => {
  for (const [sql, tree, only] of QUERIES) {
    if (!only) for (const dialect of DIALECT_NAMES) expect(showQuery(sql, dialect)).toBe(tree);
  }
});

test('holes are listed by offset, but for those in comments', () => {
  const sql = `select ${HOLE}, '${HOLE}' /* ${HOLE} */`;
  expect(parseQuery(sql, DIALECTS.generic)).toMatchObject({ holes: [7, 11] });
});

test('comments are tokens on request', () => {
  const sql = "'--' -- a\r\n# b\n/* c */";
  const texts = (comments: boolean) =>
    tokenize(sql, DIALECTS.bigquery, { comments }).map(({ text }) => text);
  expect(texts(true)).toEqual(['--', '-- a', '# b', '/* c */']);
  expect(texts(false)).toEqual(['--']);
});

test.for([
  ['NUMBER(38, 0)', 'number', [38, 0]],
  ['character varying(max)', 'character varying', []],
  ['array<struct<a: int, b: decimal(5, 2)>>', 'array', []],
] as const)('the type %s', ([text, name, parameters]) => {
  expect(parseTypeName(text, DIALECTS.generic)).toMatchObject({ type: { name, parameters } });
});

describe('inputs that broke other tools', () => {
  const spanOf = (sql: string, part: string): Span => ({
    start: sql.indexOf(part),
    end: sql.indexOf(part) + part.length,
  });

  test('a byte order mark', () => {
    expect(showQuery('\uFEFFselect shop_id from shops group by shop_id')).toBe(
      '(select shop_id from shops group shop_id)',
    );
  });

  test('Windows line endings', () => {
    const sql =
      'select s.id -- key\r\nfrom shops s\r\nleft join sales x on x.shop_id = s.id\r\nwhere x.paid\r\n';
    expect(treeOf(sql).body).toMatchObject({
      from: {
        keywords: spanOf(sql, 'left join'),
        span: spanOf(sql, 'left join sales x on x.shop_id = s.id'),
      },
      where: { span: spanOf(sql, 'x.paid') },
    });
  });

  test('offsets count UTF-16 units', () => {
    expect(treeOf("select '🧾' as icon, o.id from orders as o -- 注文 ┌─┐").body).toMatchObject({
      items: [{}, { span: { start: 21, end: 25 } }],
    });
  });

  test('GROUP BY ALL and UNION ALL BY NAME', () => {
    expect(showQuery('select shop_id, sum(amount) as total from sales group by all')).toBe(
      '(select shop_id sum(amount):total from sales group ALL)',
    );
    expect(
      showQuery("select 1 as id, 'a' as tag union all by name select 'x' as note, 2 as id"),
    ).toBe("(union all by-name (select 1:id 'a':tag) (select 'x':note 2:id))");
  });

  test('a lateral alias and a pseudo-column', () => {
    const sql =
      "select nullif(trim(code), '') as clean, coalesce(clean, metadata$filename) from sales";
    expect(showQuery(sql, 'snowflake')).toBe(
      "(select nullif(trim(code) ''):clean coalesce(clean metadata$filename) from sales)",
    );
  });
});
