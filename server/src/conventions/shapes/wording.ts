import { quoted } from '../../facts/evidence';
import type { Subject } from '../check';

/** "`a`", "`a`, `b` or `c`". */
export function oneOf(names: readonly string[]): string {
  const [last = 'nothing', ...others] = names.map(quoted).reverse();
  return others.length === 0 ? last : `${others.reverse().join(', ')} or ${last}`;
}

export function nounOf(kind: Subject['kind']): string {
  return kind.replace('_', ' ');
}
