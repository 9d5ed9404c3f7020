import type * as Sql from '../../server/src/sql/syntax';

// Each parser's tree of one SELECT, reduced to its tables, columns and nesting of operators.

const node = (head: string, ...parts: string[]) => `(${[head.toLowerCase(), ...parts].join(' ')})`;
const negate = (negated: boolean, outline: string) => (negated ? node('not', outline) : outline);
const select = (items: string[], tables: string[], conditions: string[]) =>
  node('select', ...items, 'from', ...tables, 'where', ...conditions);

export function outlineOurs({ body }: Sql.Query): string {
  if (body.kind !== 'select') return body.kind;
  const tables: string[] = [];
  const conditions: string[] = [];
  const visit = (from: Sql.From): void => {
    if (from.kind === 'join') {
      visit(from.left);
      visit(from.right);
      if (from.on) conditions.push(ours(from.on));
    } else if (from.kind === 'table') {
      tables.push(node(from.path.map(({ text }) => text).join('.'), from.alias?.text ?? ''));
    } else if (from.kind === 'subquery') {
      tables.push(node(outlineOurs(from.query), from.alias?.text ?? ''));
    }
  };
  if (body.from) visit(body.from);
  if (body.where) conditions.push(ours(body.where));
  const items = body.items.map((item) =>
    item.kind === 'expression'
      ? node('as', ours(item.expression), item.alias?.text ?? '')
      : item.kind,
  );
  return select(items, tables, conditions);
}

function ours(expression: Sql.Expression): string {
  switch (expression.kind) {
    case 'name':
      return expression.path.map(({ text }) => text).join('.');
    case 'literal':
      return expression.value;
    case 'bracket':
      return ours(expression.operand);
    case 'call':
      return node(expression.name, ...expression.arguments.map(ours));
    case 'case':
      return node(
        'case',
        ...expression.branches.flatMap(({ when, then }) => [ours(when), ours(then)]),
      );
    case 'operation': {
      const { operator, negated } = expression;
      const operands = expression.operands.map(ours);
      const isRun = operands.length > 2 && operator !== 'in' && operator !== 'between';
      if (isRun) return operands.reduce((left, right) => node(operator, left, right));
      return negate(negated, node(operator, ...operands));
    }
    default:
      return expression.kind;
  }
}

/** The libraries' trees are read without their types. A part that is missing is undefined. */
function get(tree: unknown, ...keys: (string | number)[]): unknown {
  return (
    keys.reduce((part, key) => (part as Record<string, unknown> | undefined)?.[key], tree) ??
    undefined
  );
}

const text = (tree: unknown, ...keys: (string | number)[]) => String(get(tree, ...keys) ?? '');
const all = (tree: unknown, ...keys: string[]) => (get(tree, ...keys) ?? []) as unknown[];

export function outlineNodeSqlParser(tree: unknown): string {
  const items = all(tree, 'columns').map((item) =>
    node('as', nodeSql(get(item, 'expr')), text(item, 'as')),
  );
  const tables = all(tree, 'from').map((table) => {
    const query = get(table, 'expr', 'ast');
    const path = [text(table, 'db'), text(table, 'table')].filter(Boolean).join('.');
    return node(query ? outlineNodeSqlParser(query) : path, text(table, 'as'));
  });
  const conditions = [...all(tree, 'from').map((table) => get(table, 'on')), get(tree, 'where')];
  return select(items, tables, conditions.filter(Boolean).map(nodeSql));
}

function nodeSql(tree: unknown): string {
  switch (text(tree, 'type')) {
    case 'column_ref':
      return [text(tree, 'table'), text(tree, 'column')].filter(Boolean).join('.');
    case 'function':
      return node(
        text(tree, 'name', 'name', 0, 'value'),
        ...all(tree, 'args', 'value').map(nodeSql),
      );
    case 'case':
      return node(
        'case',
        ...all(tree, 'args').flatMap((arm) => [
          nodeSql(get(arm, 'cond')),
          nodeSql(get(arm, 'result')),
        ]),
      );
    case 'unary_expr':
      return node(text(tree, 'operator').replace('-', 'negate'), nodeSql(get(tree, 'expr')));
    case 'expr_list':
      return all(tree, 'value').map(nodeSql).join(' ');
    case 'binary_expr': {
      const words = text(tree, 'operator').split(' ');
      const [left, right] = [nodeSql(get(tree, 'left')), nodeSql(get(tree, 'right'))];
      const operator = words.filter((word) => word !== 'NOT').join(' ');
      return negate(
        words.includes('NOT'),
        operator === 'IS' ? node('is null', left) : node(operator, left, right),
      );
    }
    default:
      return text(tree, 'value');
  }
}

export function outlineSqlparser(query: unknown): string {
  const body = get(query, 'body', 'Select');
  const items = all(body, 'projection').map((item) => {
    const expression = get(item, 'UnnamedExpr') ?? get(item, 'ExprWithAlias', 'expr');
    return node('as', sqlparser(expression), text(item, 'ExprWithAlias', 'alias', 'value'));
  });
  const joined = all(body, 'from').flatMap((first) => [first, ...all(first, 'joins')]);
  const tables = joined.map((each) => {
    const [kind, table] = variant(get(each, 'relation'));
    const name = kind === 'Derived' ? outlineSqlparser(get(table, 'subquery')) : objectName(table);
    return node(name, text(table, 'alias', 'name', 'value'));
  });
  const conditions = [
    ...joined.map((each) => get(variant(get(each, 'join_operator'))[1], 'On')),
    get(body, 'selection'),
  ];
  return select(items, tables, conditions.filter(Boolean).map(sqlparser));
}

const variant = (tree: unknown): [string, unknown] =>
  Object.entries(tree ?? {})[0] ?? ['', undefined];
const objectName = (tree: unknown) =>
  all(tree, 'name')
    .map((part) => text(part, 'Identifier', 'value'))
    .join('.');

const SYMBOLS: Record<string, string> = {
  Plus: '+',
  Minus: '-',
  Multiply: '*',
  Divide: '/',
  Modulo: '%',
  Eq: '=',
  NotEq: '<>',
  Lt: '<',
  GtEq: '>=',
};

function sqlparser(tree: unknown): string {
  const [kind, inner] = variant(tree);
  const parts = (...keys: string[]) => keys.map((key) => sqlparser(get(inner, key)));
  const negated = get(inner, 'negated') === true;
  const operator = text(inner, 'op');
  switch (kind) {
    case 'Identifier':
      return text(inner, 'value');
    case 'CompoundIdentifier':
      return all(inner)
        .map((part) => text(part, 'value'))
        .join('.');
    case 'Value':
      return text(inner, 'value', 'Number', 0) || text(inner, 'value', 'SingleQuotedString');
    case 'Nested':
      return sqlparser(inner);
    case 'Function':
      return node(
        objectName(inner),
        ...all(inner, 'args', 'List', 'args').map((each) =>
          sqlparser(get(each, 'Unnamed', 'Expr')),
        ),
      );
    case 'Case':
      return node(
        'case',
        ...all(inner, 'conditions').flatMap((arm) => [
          sqlparser(get(arm, 'condition')),
          sqlparser(get(arm, 'result')),
        ]),
      );
    case 'UnaryOp':
      return node(operator.replace('Minus', 'negate'), ...parts('expr'));
    case 'BinaryOp':
      return node(SYMBOLS[operator] ?? operator, ...parts('left', 'right'));
    case 'IsNull':
    case 'IsNotNull':
      return negate(kind === 'IsNotNull', node('is null', sqlparser(inner)));
    case 'Between':
      return negate(negated, node('between', ...parts('expr', 'low', 'high')));
    case 'Like':
      return negate(negated, node('like', ...parts('expr', 'pattern')));
    case 'In':
      return negate(
        negated,
        node('in', ...parts('expr'), ...all(inner, 'target', 'List').map(sqlparser)),
      );
    default:
      return kind;
  }
}
