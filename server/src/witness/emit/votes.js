import { isNamedAsId, isNamedAsInstant, wordsOf } from '../../facts/names';
import { words } from '../../facts/functions';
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
};
/** The evidence for the type of some values that ought to share one. */
export class Ballot {
  merged;
  votes = new Map();
  element;
  vote(kind, weight) {
    if (kind === 'same' || kind === 'any') return this;
    if (kind === 'addend' || kind === 'base') return this.vote('number', WEIGHT.addend);
    if (kind === 'list') return this.vote('VARCHAR[]', weight - 0.5);
    const { votes } = this.root();
    votes.set(kind, Math.max(weight, votes.get(kind) ?? 0));
    return this;
  }
  voteByName(name) {
    const kind = kindByName(name);
    return kind ? this.vote(kind, isNamedAsId(name) ? WEIGHT.addend : WEIGHT.name) : this;
  }
  /** The ballot of its elements, if it is a list. */
  elements() {
    return (this.root().element ??= new Ballot());
  }
  join(other) {
    const [kept, gone] = [this.root(), other.root()];
    if (kept === gone) return this;
    gone.merged = kept;
    for (const [kind, weight] of gone.votes) kept.vote(kind, weight);
    if (gone.element) kept.elements().join(gone.element);
    return this;
  }
  /** The weightiest vote picks the family, and the others may pick within it. */
  result() {
    const best = this.best(() => true);
    const { element } = this.root();
    if (best?.endsWith('[]') && element) {
      const inner = element.best((kind) => !kind.endsWith('[]'));
      if (inner) return listOf(element.within(inner));
    }
    return this.within(best ?? 'VARCHAR');
  }
  /** Another type that text is converted to somewhere. */
  runnerUp() {
    const other = this.best((kind, weight) => kind !== 'VARCHAR' && weight >= WEIGHT.suggestion);
    return other && this.within(other);
  }
  within(kind) {
    const weightOf = (type) => this.root().votes.get(type) ?? 0;
    if (kind === 'number' || (kind !== 'moment' && isNumber(kind))) {
      const isWhole = weightOf('BIGINT') === WEIGHT.declaration || weightOf('DOUBLE') === 0;
      return isWhole ? 'BIGINT' : 'DOUBLE';
    }
    if (kind !== 'moment' && !isMoment(kind)) return kind;
    return weightOf('DATE') > weightOf('TIMESTAMP') ? 'DATE' : 'TIMESTAMP';
  }
  best(allows) {
    const ranked = [...this.root().votes].filter(([kind, weight]) => allows(kind, weight));
    return ranked.sort(([, one], [, other]) => other - one)[0]?.[0];
  }
  root() {
    if (!this.merged) return this;
    let root = this.merged;
    while (root.merged) root = root.merged;
    return (this.merged = root);
  }
}
const FLAGS = words('is has was can should');
const DAYS = words('date day dt dob birthday');
const AMOUNTS =
  words(`amount amt price cost total revenue quantity qty count cnt num sum fee fees tax discount balance
  score rate weight usd cents year index rank age seconds minutes hours days percent pct`);
function kindByName(name) {
  const parts = wordsOf(name);
  const last = parts.at(-1) ?? '';
  if (FLAGS.has(parts[0] ?? '') && parts.length > 1) return 'BOOLEAN';
  if (isNamedAsId(name)) return 'BIGINT';
  if (DAYS.has(last) || parts[0] === 'date') return 'DATE';
  if (isNamedAsInstant(name)) return 'TIMESTAMP';
  return AMOUNTS.has(last) || AMOUNTS.has(parts[0] ?? '') ? 'number' : undefined;
}
