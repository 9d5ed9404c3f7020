import { isDismissed, type QueueItem, type ReviewProgress } from '../../../../shared/src/review';
import type { Author, VerdictRecord } from '../../store/verdicts';
import type { Findings } from '../findings/findings';
import { FAMILIES, familiesLedTo } from '../judged/families';
import { rowExplanation } from '../judged/families/row-explanation';
import { gateOf } from '../judged/gate';
import { agreementOf } from './agreement';
import { againstJudge } from './triage';

/** Agreement covers every stored verdict, on findings that were fixed since as well. */
export function progressOf(items: readonly QueueItem[], source: Findings): ReviewProgress {
  const opinions = lastOpinions(source.verdicts.standing()).map((each) =>
    againstJudge(each, source.analysis),
  );
  const families = FAMILIES.map((family) => {
    const { name, version, summary, rules } = family;
    const { verdicts, needed, earned } = gateOf(source.analysis, family);
    const given = opinions.filter((it) => it.family === name && it.version === version);
    return {
      family: name,
      summary,
      rules: [...rules],
      leadsTo: familiesLedTo(family).map((each) => each.name),
      ...(family === rowExplanation && { triage: true }),
      ...tally(items.filter((item) => item.family === name)),
      verdicts,
      needed,
      earned,
      agreement: distinct(given.map(({ answeredBy }) => answeredBy)).map((answeredBy) => {
        const of = agreementAmong(given.filter((it) => it.answeredBy === answeredBy));
        return { answeredBy, human: of('human'), label: of('label'), agent: of('agent') };
      }),
    };
  });
  const judgedRules = new Set(FAMILIES.flatMap(({ rules }) => rules));
  const exactItems = items.filter(({ kind }) => kind === 'exact');
  const exactVerdicts = opinions.filter(
    ({ family, rule = '' }) => !family && !judgedRules.has(rule),
  );
  return {
    ...tally(items),
    dismissed: items.filter(isDismissed).length,
    families: families.sort((a, b) => Number(b.rules.length > 0) - Number(a.rules.length > 0)),
    rules: distinct([...exactItems, ...exactVerdicts].map(({ rule }) => rule)).map((rule) => {
      const of = agreementAmong(exactVerdicts.filter((it) => it.rule === rule));
      const counts = tally(exactItems.filter((it) => it.rule === rule));
      return { rule, ...counts, human: of('human'), agent: of('agent') };
    }),
  };
}

/** A change of mind counts once. A label still counts as a label where a person overruled it. */
function lastOpinions(standing: readonly VerdictRecord[]): VerdictRecord[] {
  const key = (it: VerdictRecord) => [it.subject, it.by, it.version, it.answeredBy].join('\n');
  return [...new Map(standing.toReversed().map((each) => [key(each), each])).values()];
}

function agreementAmong(verdicts: readonly VerdictRecord[]) {
  return (author: Author) => agreementOf(verdicts.filter(({ by }) => by === author));
}

function tally(items: readonly QueueItem[]): { items: number; open: number } {
  return { items: items.length, open: items.filter(({ ruling }) => !ruling).length };
}

function distinct(names: readonly (string | undefined)[]): string[] {
  return [...new Set(names.flatMap((name) => name ?? []))].sort();
}
