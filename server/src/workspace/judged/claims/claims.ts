import type { Site } from '../../../facts/evidence';
import type { Node } from '../../../project/node';
import type { Place } from '../../../text/span';
import type { FamilyContext } from '../family';
import { entriesOf, type Entry } from './claims-file';
import { statementId, statementsOf, type Statement } from './statements';

/** Something that is said of a model and is to be checked. */
export interface Claim {
  readonly text: string;
  readonly column?: string | undefined;
  /** Its sentence, or else its entry in `claims.yml`. */
  readonly at: Place | Site;
  readonly related: readonly { readonly at: Place | Site; readonly message: string }[];
}

export const SENTENCE_KIND = 'sentence_kind';

/** The two kinds of claim together. One that is doubted costs a question, and is easy to turn off. */
const MIN_CLAIM_PROBABILITY = 0.5;

/** The sentences judged to be claims, with what `claims.yml` adds, rewords and switches off. */
export function claimsOf(node: Node, context: FamilyContext): Claim[] {
  const entries = entriesOf(context.analysis, node.id);
  if (!entries) return [];
  const statements = new Map(statementsOf(context.analysis, node.id).map((it) => [it.id, it]));
  const listed = entries.flatMap((entry): Claim[] => {
    if (!entry.enabled) return [];
    const at = { ...entry.at, path: [...entry.at.path, 'claim'] };
    const site: Site = { node: node.id, kind: 'yaml', at };
    const said = { text: entry.claim, column: entry.column };
    const source = statements.get(keyOf(entry));
    if (!source) return isAsWritten(entry) ? [] : [{ ...said, at: site, related: [] }];
    const reworded = source.text === entry.claim ? [] : [{ at: site, message: 'Reworded here.' }];
    return [{ ...said, at: source.place, related: [...reworded, ...repeatsOf(source)] }];
  });
  const covered = new Set(entries.map(keyOf));
  const unlisted = judgedClaims(node, context)
    .filter(({ id }) => !covered.has(id))
    .map((it) => ({ text: it.text, column: it.column, at: it.place, related: repeatsOf(it) }));
  return [...listed, ...unlisted];
}

export function judgedClaims(node: Node, { analysis, judgments }: FamilyContext): Statement[] {
  const claimed = new Set(
    judgments(node, SENTENCE_KIND).flatMap(({ question, record: { probabilities } }) => {
      const { claim_about_output: output = 0, claim_about_rule: rule = 0 } = probabilities;
      return output + rule > MIN_CLAIM_PROBABILITY ? aboutKey(question.about) : [];
    }),
  );
  if (claimed.size === 0) return [];
  return statementsOf(analysis, node.id).filter((it) => claimed.has(aboutKey(aboutOf(it))));
}

/** What tells a question on this sentence from the model's others. */
export function aboutOf({ text, column }: Pick<Claim, 'text' | 'column'>): string[] {
  return column === undefined ? [text] : [column, text];
}

/** The statement that an entry stands for. One typed by hand may quote a sentence, too. */
export function keyOf({ id, claim, column }: Entry): string {
  return id ?? statementId(claim, column);
}

/** Whether an entry still says just what its sentence said. */
export function isAsWritten({ id, claim, column }: Entry): boolean {
  return id === statementId(claim, column);
}

function aboutKey(about: readonly string[]): string {
  return about.join('\n');
}

function repeatsOf({ repeats }: Statement): Claim['related'] {
  return repeats.map((at) => ({ at, message: 'Also said here.' }));
}
