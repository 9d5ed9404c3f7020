import { createHash } from 'node:crypto';
import { Findings } from '../../server/src/workspace/findings/findings';
import { relativePath } from '../../server/src/workspace/reported';
import { projectsUnder } from './projects';

/**
 * Rules take turns, and within a rule projects do, so that no large project or talkative rule
 * fills the sample. A model gives a rule a second finding only when no other model is left, and
 * findings that read the same, as those that one macro writes into many models do, count once.
 */
export function drawSample(
  folders: readonly string[],
  { size, seed }: { size: number; seed: number },
) {
  const all = [];
  for (const { name: project, analysis } of projectsUnder(folders)) {
    const source = new Findings(analysis);
    for (const { id, rule, severity, node, place, message, related, suppressedBy } of analysis
      .checked()
      .flatMap((each) => source.of(each.id))) {
      if (severity === 'info' || suppressedBy) continue;
      const at = ({ file, start }: typeof place) =>
        `${relativePath(analysis, file)}:${analysis.lines(file).lineAt(start) + 1}`;
      const lot = createHash('sha256').update(`${seed} ${id}`).digest('hex');
      all.push({
        lot,
        project,
        rule,
        severity,
        model: node.label,
        at: at(place),
        message,
        related: related.map((each) => `${at(each.place)} ${each.message}`),
      });
    }
  }
  all.sort((a, b) => a.lot.localeCompare(b.lot));
  const shuffled = groupsOf(all, ({ rule, message }) => `${rule} ${message}`).map(
    ([first]) => first,
  );
  const byRule = groupsOf(shuffled, ({ rule }) => rule).map((ofRule) =>
    inTurns(
      groupsOf(ofRule, ({ project }) => project).map((ofProject) =>
        inTurns(groupsOf(ofProject, ({ model }) => model)),
      ),
    ),
  );
  const population = Object.fromEntries(
    byRule.map((findings) => [findings[0].rule, findings.length]),
  );
  return { population, sample: inTurns(byRule).slice(0, size) };
}

function groupsOf<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return [...groups.values()];
}

function inTurns<Item>(groups: readonly Item[][]): Item[] {
  const rounds = Math.max(0, ...groups.map((group) => group.length));
  return Array.from({ length: rounds }, (_, round) =>
    groups.flatMap((group) => group.slice(round, round + 1)),
  ).flat();
}
