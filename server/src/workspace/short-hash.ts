import { createHash } from 'node:crypto';

/** The form of a finding's id, a judgment's subject, and the hashes of what they rest on. */
export function shortHash(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 12);
}
