import { grouped } from '../../../../shared/src/grouped';
import { bySeverity } from '../../../../shared/src/severity';
import type { Named, NodeId } from '../../project/node';
import type { Analysis } from '../analysis';
import { Findings, type Finding } from './findings';
import { checkWholeProject } from './project-checks';
import { formerNodes } from '../comparison/renamed-nodes';

/**
 * The findings that a baseline lacks. Ids will not do: they hold the model's name, and an ordinal
 * that shifts when a like finding is added above. So each old finding excuses at most one present
 * one, the most alike first. One that became more severe, or lost its suppression, is new.
 * `moreIn` gives the baseline's findings of a later layer.
 */
export function newFindings(
  found: readonly Finding[],
  present: Analysis,
  baseline: Analysis,
  moreIn: (earlier: Findings, id: NodeId) => readonly Finding[] = () => [],
): Finding[] {
  if (found.length === 0) return [];
  const former = formerNodes(present, baseline);
  const formerId = ({ id }: Named) => former.get(id)?.id ?? id;
  const renames = new Map(
    [...former].map(([id, { name }]) => [name.toLowerCase(), present.project.node(id)?.name]),
  );
  const ids = new Set(found.map(({ node }) => formerId(node)));
  const earlier = new Findings(baseline);
  const old = new Set(
    [
      ...[...ids].flatMap((id) => [...earlier.of(id), ...moreIn(earlier, id)]),
      ...checkWholeProject(earlier, undefined, ids).findings,
    ].map((finding) => traitsOf(finding, finding.node.id, baseline, renames)),
  );
  const fresh = new Set(found.map((each) => traitsOf(each, formerId(each.node), present, renames)));

  for (const fields of LIKENESSES) {
    const keyOf = (traits: Traits) => [traits.owner, ...fields.map((it) => traits[it])].join('\0');
    const waiting = grouped(old, keyOf);
    for (const each of fresh) {
      const match = waiting.get(keyOf(each))?.find((it) => old.has(it) && excuses(it, each));
      if (!match) continue;
      old.delete(match);
      fresh.delete(each);
    }
  }
  return [...fresh].map(({ finding }) => finding);
}

interface Traits {
  readonly finding: Finding;
  /** The rule, and the node as the baseline knows it. */
  readonly owner: string;
  readonly about: string;
  /** What is underlined, and the whole lines that it stands on. */
  readonly text: string;
  readonly lines: string;
  readonly evidence: string;
}

/** What two findings must share, the strictest first. */
const LIKENESSES = [
  ['about', 'lines'],
  ['about', 'text'],
  ['about'],
  ['text', 'evidence'],
] as const;

function excuses({ finding: old }: Traits, { finding }: Traits): boolean {
  if (old.suppressedBy && !finding.suppressedBy) return false;
  return bySeverity(old, finding) <= 0;
}

function traitsOf(
  finding: Finding,
  node: string,
  analysis: Analysis,
  renames: ReadonlyMap<string, string | undefined>,
): Traits {
  const { rule, place, about = [], evidence } = finding;
  const lines = analysis.lines(place.file);
  const plain = (text: string) =>
    text
      .toLowerCase()
      .replace(/[\p{L}\p{N}_]+/gu, (word) => renames.get(word)?.toLowerCase() ?? word)
      .replace(/\s+/g, '');
  const { start } = lines.span(lines.lineAt(place.start));
  const { end } = lines.span(lines.lineAt(place.end));
  return {
    finding,
    owner: `${rule} ${node}`,
    about: about.map(plain).join('\n'),
    text: plain(lines.text.slice(place.start, place.end)),
    lines: plain(lines.text.slice(start, end)),
    evidence,
  };
}
