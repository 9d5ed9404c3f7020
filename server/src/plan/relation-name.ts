import type { Relation } from './plan';

/** What a user would call a relation: its table's or CTE's name; for a join, its first table's. */
export function nameOf(relation: Relation): string {
  switch (relation.kind) {
    case 'scan':
      return relation.name;
    case 'cte':
      return relation.cte.name;
    case 'expand':
      return relation.alias || relation.name;
    case 'join':
      return nameOf(relation.left);
    case 'project':
      return relation.alias ?? nameOf(relation.input);
    case 'values':
    case 'set':
      return 'a subquery';
    default:
      return relation.input ? nameOf(relation.input) : 'a subquery';
  }
}
