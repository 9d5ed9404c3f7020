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
    op === 'call coalesce' || KEEPING_CAST.test(op) ? same : second ? undefined : STEPS.get(op);
  const inner = step && first && respellingOf(first, parent);
  return inner && ((member) => step(inner(member)));
}

const same: Respelling = (member) => member;
const KEEPING_CAST = /^cast \w+ (?:varchar|(?:big|small)?int(?:eger)?)\b/;
/** A snapshot's members have been trimmed already. */
const STEPS = new Map<string, Respelling>([
  ['call lower', (member) => member.toLowerCase()],
  ['call upper', (member) => member.toUpperCase()],
  ['call trim', same],
  ['call ltrim', same],
  ['call rtrim', same],
  ['call btrim', same],
]);
