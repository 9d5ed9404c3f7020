import { listed } from '../../facts/evidence';
import type { Subject } from '../check';

/** "`a`", "`a` and `b`": a list that is long is cut short. */
export function allOf(names: readonly string[]): string {
  return listed(names.map(code), MOST_LISTED);
}

/** "`a`", "`a` or `b`". */
export function oneOf(names: readonly string[]): string {
  const [last = 'nothing', ...others] = names.map(code).reverse();
  return others.length === 0 ? last : `${others.reverse().join(', ')} or ${last}`;
}

export function nounOf(kind: Subject['kind']): string {
  return kind.replace('_', ' ');
}

const MOST_LISTED = 6;

function code(name: string): string {
  return `\`${name}\``;
}
