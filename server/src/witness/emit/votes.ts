import { isNamedAsId, isNamedAsInstant, wordsOf } from '../../facts/names';
import { words } from '../../text/words';
import type { SqlType } from './program';
import { kindAt, type Kind, type Signature } from './translation';
import { isMoment, isNumber, listOf } from './types';

/** How much each sort of evidence for a type counts. */
export const WEIGHT = {
  /** Anything can be turned into text. */
  faint: 1,
  addend: 2,
  name: 3,
  suggestion: 4,
  /** A function that wants text gets numbers too. */
  use: 5,
  value: 6,
  declaration: 7,
} as const;

/** The evidence for the type of some values that ought to share one. */
export class Ballot {
  private merged: Ballot | undefined;
  private readonly votes = new Map<SqlType | 'number' | 'moment', number>();
  private element: Ballot | undefined;

  vote(kind: Kind, weight: number): this {
    if (kind === 'same' || kind === 'any') return this;
    if (kind === 'addend' || kind === 'base') return this.vote('number', WEIGHT.addend);
    if (kind === 'list') return this.vote('VARCHAR[]', weight - 0.5);
    const { votes } = this.root();
    votes.set(kind, Math.max(weight, votes.get(kind) ?? 0));
    return this;
  }

  voteByName(name: string): this {
    const kind = kindByName(name);
    return kind ? this.vote(kind, isNamedAsId(name) ? WEIGHT.addend : WEIGHT.name) : this;
  }

  /** The ballot of its elements, if it is a list. */
  elements(): Ballot {
    return (this.root().element ??= new Ballot());
  }

  join(other: Ballot): this {
    const [kept, gone] = [this.root(), other.root()];
    if (kept === gone) return this;
    gone.merged = kept;
    for (const [kind, weight] of gone.votes) kept.vote(kind, weight);
    if (gone.element) kept.elements().join(gone.element);
    return this;
  }

  /** The weightiest vote picks the family, and the others may pick within it. */
  result(): SqlType {
    const best = this.best(() => true);
    const { element } = this.root();
    if (best?.endsWith('[]') && element) {
      const inner = element.best((kind) => !kind.endsWith('[]'));
      if (inner) return listOf(element.within(inner));
    }
    return this.within(best ?? 'VARCHAR');
  }

  private within(kind: SqlType | 'number' | 'moment'): SqlType {
    const weightOf = (type: SqlType) => this.root().votes.get(type) ?? 0;
    if (kind === 'number' || (kind !== 'moment' && isNumber(kind))) {
      const isWhole = weightOf('BIGINT') === WEIGHT.declaration || weightOf('DOUBLE') === 0;
      return isWhole ? 'BIGINT' : 'DOUBLE';
    }
    if (kind !== 'moment' && !isMoment(kind)) return kind;
    return weightOf('DATE') > weightOf('TIMESTAMP') ? 'DATE' : 'TIMESTAMP';
  }

  private best(allows: (kind: string) => boolean) {
    const ranked = [...this.root().votes].filter(([kind]) => allows(kind));
    return ranked.sort(([, one], [, other]) => other - one)[0]?.[0];
  }

  private root(): Ballot {
    if (!this.merged) return this;
    let root = this.merged;
    while (root.merged) root = root.merged;
    return (this.merged = root);
  }
}

/** Casts the votes of one call, and gives its result's ballot. */
export function poll(signature: Signature, operands: readonly Ballot[]): Ballot {
  const same = new Ballot();
  const result =
    signature.gives === 'same' ? same : new Ballot().vote(signature.gives, WEIGHT.value);
  if (signature.gives === 'list') result.elements().join(same);
  for (const [index, ballot] of operands.entries()) {
    const kind = kindAt(signature, index);
    ballot.vote(kind, WEIGHT.use);
    if (kind === 'same') same.join(ballot);
    if (kind === 'list') same.join(ballot.elements());
    if (kind === 'base' && signature.gives === 'base') result.join(ballot);
  }
  return result;
}

const FLAGS = words('is has was can should');
const DAYS = words('date day dt dob birthday');
const AMOUNTS =
  words(`amount amt price cost total revenue quantity qty count cnt num sum fee fees tax discount balance
  score rate weight usd cents year index rank age seconds minutes hours days percent pct`);

function kindByName(name: string): Kind | undefined {
  const parts = wordsOf(name);
  const last = parts.at(-1) ?? '';
  if (FLAGS.has(parts[0] ?? '') && parts.length > 1) return 'BOOLEAN';
  if (isNamedAsId(name)) return 'BIGINT';
  if (DAYS.has(last) || parts[0] === 'date') return 'DATE';
  if (isNamedAsInstant(name)) return 'TIMESTAMP';
  return AMOUNTS.has(last) || AMOUNTS.has(parts[0] ?? '') ? 'number' : undefined;
}
