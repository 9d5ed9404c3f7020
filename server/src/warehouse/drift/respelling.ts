import type { Term } from '../../contracts/term';
import type { NodeId } from '../../project/node';

export type Respelling = (member: string) => string;

/**
 * What a term makes of a parent column's members, if it only tidies them as a staging model does:
 * `lower(trim(status))`, a cast to text, a default for NULL.
 */
export function respellingOf(
  term: Term,
  parent: { readonly node: NodeId; readonly column: string },
): Respelling | undefined {
  const { op, parts, table } = term;
  if (table !== undefined)
    return table === parent.node && op === parent.column.toLowerCase() ? same : undefined;
  if (term.union) return parts.map((part) => respellingOf(part, parent)).find(Boolean);
  const [first, second] = parts;
  const step =
    op === 'coalesce' || KEEPING_CAST.test(op) ? same : second ? undefined : STEPS.get(op);
  const inner = step && first && respellingOf(first, parent);
  return inner && ((member) => step(inner(member)));
}

const same: Respelling = (member) => member;
const KEEPING_CAST = /^(?:\w+[ _])?cast (?:text|varchar|string|\w*int\w*)\b/;
/** A snapshot's members have been trimmed already. */
const STEPS = new Map<string, Respelling>([
  ['lower', (member) => member.toLowerCase()],
  ['upper', (member) => member.toUpperCase()],
  ['trim', same],
  ['ltrim', same],
  ['rtrim', same],
  ['btrim', same],
]);
