import type { NodeId, YamlPath } from '../project/node';
import type { BranchName } from '../project/rendering';

/** Who said so, strongest first. A fact is no stronger than its weakest premise. */
export const ORIGINS = ['derived', 'declared', 'observed', 'judged'] as const;
export type Origin = (typeof ORIGINS)[number];

/** Why a fact holds. With no steps, it follows from what an expression computes. */
export interface Proof {
  readonly origin: Origin;
  readonly steps: readonly Step[];
  /** Of a key: fewer of its columns may well be enough. See looseness.ts. */
  readonly loose?: true;
}

export interface Step {
  /** A phrase with the user's names in backticks, such as "grouped by `customer_id`". */
  readonly says: string;
  readonly site: Site;
  /** It is true of each row by itself, and so also between the rows of different runs. */
  readonly rowWise?: true;
  /** It only links other steps, and is told after them. */
  readonly supporting?: true;
}

/** A place in a project, without offsets, so that a fact is the same after reformatting. */
export type Site = { readonly node: NodeId } & (
  | { readonly kind: 'relation' | 'column'; readonly branch: BranchName; readonly id: number }
  | { readonly kind: 'yaml'; readonly at: YamlPath }
  /** With no key, the node as a whole. */
  | { readonly kind: 'config'; readonly key?: string }
);

export const EVIDENT: Proof = { origin: 'derived', steps: [] };

/** Enough to explain a fact; more would grow with the depth of the DAG. */
const MAX_STEPS = 6;

export function derived(says: string, site: Site): Proof {
  return { origin: 'derived', steps: [{ says, site }] };
}

export function declared(says: string, site: Site): Proof {
  return { origin: 'declared', steps: [{ says, site }] };
}

export function supporting({ origin, steps }: Proof): Proof {
  return { origin, steps: steps.map(supportingStep) };
}

function supportingStep({ says, site, rowWise }: Step): Step {
  return rowWise ? { says, site, rowWise, supporting: true } : { says, site, supporting: true };
}

/** The proof of something that needs both premises. */
export function both(first: Proof, second: Proof): Proof {
  if (second === EVIDENT || first === second) return first;
  if (first === EVIDENT) return second;
  const added = second.steps.filter((step) => !first.steps.includes(step));
  const origin = isStronger(first.origin, second.origin) ? second.origin : first.origin;
  const steps = added.length === 0 ? first.steps : mostTelling([...first.steps, ...added]);
  return (first.loose ?? second.loose) ? { origin, steps, loose: true } : { origin, steps };
}

function mostTelling(steps: readonly Step[]): readonly Step[] {
  const told: Step[] = [];
  for (const step of steps) if (!step.supporting && told.length < MAX_STEPS) told.push(step);
  for (const step of steps) if (step.supporting && told.length < MAX_STEPS) told.push(step);
  return told;
}

export function allOf(proofs: Iterable<Proof>): Proof {
  let proof = EVIDENT;
  for (const each of proofs) proof = both(proof, each);
  return proof;
}

export function isStronger(origin: Origin, than: Origin): boolean {
  return origin !== than && ORIGINS.indexOf(origin) < ORIGINS.indexOf(than);
}

export function isRowWise({ steps }: Proof): boolean {
  return steps.every((step) => step.rowWise);
}

export function sameSite(a: Site, b: Site): boolean {
  if (a === b) return true;
  if (a.node !== b.node || a.kind !== b.kind) return false;
  return 'id' in a && 'id' in b
    ? a.id === b.id && a.branch === b.branch
    : JSON.stringify(a) === JSON.stringify(b);
}

/** Names as messages show them: "`a`, `b` and `c`". */
export function listed(names: readonly string[], most = 4): string {
  const shown = names.slice(0, names.length > most + 1 ? most : undefined).map(quoted);
  if (names.length > shown.length) shown.push(`${names.length - shown.length} more`);
  const last = shown.pop() ?? '';
  return shown.length === 0 ? last : `${shown.join(', ')} and ${last}`;
}

export function quoted(name: string): string {
  return name === '' ? 'an expression' : `\`${name.replaceAll('`', "'")}\``;
}
