import { DIALECTS } from '../sql/dialects';
import { parseExpression } from '../sql/parse';
import type { Expression } from '../sql/syntax';

const JOINING = new Set(['concat', 'concat_ws', 'coalesce', 'ifnull', 'nvl', 'md5']);

/**
 * The columns of an expression such as `order_id || '-' || line_no`, which is how a compound key
 * is tested without a package. Undefined for any other kind of expression.
 */
export function concatenatedColumns(text: string): string[] | undefined {
  const parsed = parseExpression(text, DIALECTS.generic);
  const columns = 'fault' in parsed ? undefined : columnsOf(parsed.expression);
  return columns && columns.length > 1 ? [...new Set(columns)] : undefined;
}

function columnsOf(expression: Expression): string[] | undefined {
  const all = (parts: readonly Expression[]) => {
    const lists = parts.map(columnsOf);
    return lists.every((list) => list !== undefined) ? lists.flat() : undefined;
  };
  switch (expression.kind) {
    case 'name':
      return expression.path.length === 1 ? expression.path.map(({ text }) => text) : undefined;
    case 'literal':
      return expression.type === 'null' ? undefined : [];
    case 'bracket':
      return columnsOf(expression.operand);
    case 'cast':
      return expression.safe ? undefined : columnsOf(expression.operand);
    case 'operation':
      return expression.operator === '||' ? all(expression.operands) : undefined;
    case 'call':
      return JOINING.has(expression.name) ? all(expression.arguments) : undefined;
    default:
      return undefined;
  }
}
