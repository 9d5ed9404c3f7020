import { outputOf, withoutAlias } from '../../plan/walk';
/**
 * Follows columns of an operator's output back, if all come unchanged from one row of one input.
 * With no columns it finds the first input.
 */
export function routeTo(relation, columns, steps) {
  const step = steps.get(relation);
  const hasAll = (source) => {
    const output = outputOf(source);
    return columns.every((column) => output.includes(column));
  };
  switch (step?.kind) {
    case 'input':
      return hasAll(relation) ? { input: relation, columns, through: [] } : undefined;
    case 'project': {
      const sources = columns.flatMap((column) => {
        const item = step.items.find((each) => each.column === column);
        const source = item && withoutAlias(item.expression);
        return source?.kind === 'column' ? source.column : [];
      });
      const route =
        sources.length === columns.length ? routeTo(step.input, sources, steps) : undefined;
      return route && { ...route, through: [...route.through, relation] };
    }
    case 'join':
      return routeTo(hasAll(step.left) ? step.left : step.right, columns, steps);
    case 'skip':
    case 'filter':
    case 'window':
    case 'sort':
      return routeTo(step.input, columns, steps);
    default:
      return undefined;
  }
}
