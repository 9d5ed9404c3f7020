import type { TracedChange } from '../../contracts/change';
import { grainText } from '../../contracts/changes';
import { quoted } from '../../facts/evidence';
import { columnFinder } from '../../facts/names';
import { dig } from '../../project/data';
import type { Node } from '../../project/node';
import type { Analysis } from '../analysis';
import { judgedFactsOf, judgedMark, type JudgedFact } from '../judged/facts';
import { columnRole, CONFIDENT_ROLE } from '../judged/families/column-role';
import { keyMembership } from '../judged/families/key-membership';
import { predicateIntent } from '../judged/families/predicate-intent';
import type { Family } from '../judged/family';
import { gateOf } from '../judged/gate';
import { judgedIn, type Judged } from '../judged/judged';

/** What judged facts add to a comparison. Both sides are read under the present stored answers. */
export class JudgedChanges {
  private readonly before: Judged;
  private readonly after: Judged;

  constructor(
    private readonly present: Analysis,
    private readonly baseline: Analysis,
  ) {
    this.after = judgedIn(present);
    this.before = this.after.over(baseline);
  }

  /** The changes that only judged facts show. Both sides must be judged, and with confidence. */
  between(old: Node, node: Node): TracedChange[] {
    const now = judgedFactsOf(this.present, node);
    if (now.length === 0) return [];
    const was = judgedFactsOf(this.baseline, old, this.before);
    return now.flatMap((after) => {
      const before = was.find(({ kind, column }) => kind === after.kind && column === after.column);
      if (!before || before.text === after.text) return [];
      if (after.kind === 'grain') return this.grainChange({ old, node, before, after });
      return after.kind === 'role' ? this.roleChange({ old, node, before, after }) : [];
    });
  }

  /** A sentence on what an exact change is judged to mean, with a space before it; or nothing. */
  remarkOn(node: Node, { kind, column, clues }: TracedChange): string {
    const facts = judgedFactsOf(this.present, node);
    if (facts.length === 0) return '';
    const remark = (lead: string, fact: JudgedFact | undefined) =>
      fact ? ` ${lead}: ${marked(fact)}.` : '';
    const ofColumn = (wanted: JudgedFact['kind']) =>
      facts.find((it) => it.kind === wanted && it.column?.toLowerCase() === column?.toLowerCase());
    if (kind === 'column_added') return remark('Its role', ofColumn('role'));
    if (kind === 'nullability_changed') return remark('NULL there', ofColumn('null_meaning'));
    const isNewFilter = clues.now?.kind === 'written' && clues.now.branch === 'full';
    if (kind !== 'filter_changed' || !isNewFilter) return '';
    const old = this.baseline.project.node(node.id);
    const had = (old ? this.before.asks(old, predicateIntent) : []).map((it) => it.state.condition);
    return facts
      .filter((fact) => fact.kind === 'predicate_intent' && !had.includes(fact.about.join()))
      .map((fact) => remark(`The intent of ${quoted(fact.about.join())}`, fact))
      .join('');
  }

  private roleChange({ old, node, before, after }: Pair): TracedChange[] {
    const name = after.column ?? '';
    const [was, now] = [this.baseline.summary(old.id), this.present.summary(node.id)].map(
      (summary) => columnFinder(summary?.columns ?? [])(name),
    );
    const shown = (judged: Judged, side: Node) =>
      JSON.stringify(
        judged.asks(side, columnRole).flatMap(({ state }) => dig(state, 'columns', name) ?? []),
      );
    // Another answer on a column that is as it was is the judging model's drift.
    if (!now || shown(this.before, old) === shown(this.after, node)) return [];
    if (Math.min(before.probability, after.probability) < CONFIDENT_ROLE) return [];
    const [from, to] = [marked(before), marked(after)];
    return [
      {
        ...this.basis(columnRole, before, after),
        kind: 'role_changed',
        column: now.name,
        message: `The role of ${quoted(now.name)} changed from ${from} to ${to}.`,
        before: from,
        after: to,
        clues: { now: now.site, was: was?.site, sources: now.lineage.sources },
      },
    ];
  }

  private grainChange({ old, node, before, after }: Pair): TracedChange[] {
    const shown = (judged: Judged, side: Node) =>
      JSON.stringify(
        judged
          .asks(side, keyMembership)
          .map(({ state }) => [state.joins, state.grouping, state.parent_keys]),
      );
    // With the same joins, grouping and parents' keys, the rows are what they were.
    if (shown(this.before, old) === shown(this.after, node)) return [];
    if (before.about.toSorted().join() === after.about.toSorted().join()) return [];
    const [from, to] = [before, after].map((fact) =>
      marked({ ...fact, text: grainText({ columns: fact.about, ignoresNulls: false }) }),
    );
    const message = `The grain changed from ${from} to ${to}.`;
    const basis = this.basis(keyMembership, before, after);
    return [{ ...basis, kind: 'grain_changed', message, before: from, after: to, clues: {} }];
  }

  private basis(family: Family, before: JudgedFact, after: JudgedFact) {
    const probability = Math.min(before.probability, after.probability);
    const { earned } = gateOf(this.present, family);
    return { level: 'major', judged: { family: family.name, probability, earned } } as const;
  }
}

interface Pair {
  readonly old: Node;
  readonly node: Node;
  readonly before: JudgedFact;
  readonly after: JudgedFact;
}

function marked({ text, probability }: JudgedFact): string {
  return `${text} (${judgedMark(probability)})`;
}
