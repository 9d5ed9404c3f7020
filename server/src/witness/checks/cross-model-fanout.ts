import { closure } from '../../facts/dependencies';
import { quoted, sameSite } from '../../facts/evidence';
import type { ColumnFacts, Repetition } from '../../facts/facts';
import { assumingNonNull } from '../../facts/keys';
import type { Measure, Scan } from '../../plan/plan';
import { overcountsIn } from '../../rules/fanout/overcounts';
import { nameOfValue } from '../../rules/groupings';
import { relationsOf, type RuleContext } from '../../rules/rule';
import type { Claim, Claims } from '../claim';
import { againstIntended, keyOf } from '../differences';
import { referenceTo } from '../emit/steps';
import { Routes } from '../layout';
import type { Arrange } from '../rows/aim';
import { cellText } from '../wording';
import { feedsWhere } from './feeds';
import { callAt, together, type GroupedCall } from './grouped-call';
import {
  countingOnce,
  fanoutOf,
  intoOneGroup,
  overcount,
  repeatedValue,
  rowsNeededBy,
} from './overcount';

/** Wrong: as for a join of the model's own, with the models between run too. */
export const crossModelFanout: Claims = function* (suspect) {
  const { report, context, subject } = suspect;
  const grouped = callAt(report.at, context);
  const site = report.related?.[0]?.at;
  if (!grouped || !site || !('node' in site) || site.kind !== 'relation') return;
  const isIt = (repetition: Repetition) => sameSite(repetition.site, site);
  const spoiled = overcountsIn(context).filter(({ repetition }) => isIt(repetition));
  const repetition = spoiled.find(({ call }) => call === grouped.call)?.repetition;
  if (!repetition) return;
  const calls = spoiled.map(({ call }) => call);
  const feeds = feedsWhere(suspect, ({ repetitions }) => repetitions.some(isIt));
  const join = site.branch === 'full' ? feeds?.get(site.node)?.plan.relations[site.id] : undefined;
  if (feeds && join?.kind === 'join')
    yield { ...overcount(fanoutOf(join, repetition.lookedUp), grouped, calls), feeds };
  const routes = new Routes(subject);
  const isRepeated = ({ repetitions }: ColumnFacts) =>
    repetitions.some((each) => isIt(each) && each.lookedUp === repetition.lookedUp);
  const scan = relationsOf(context, 'scan').find(
    (each) =>
      routes.reads(grouped.operator, each) &&
      [...context.facts.at(each).columns.values()].some(isRepeated),
  );
  if (scan) yield fromFacts({ scan, repetition, isRepeated }, grouped, calls, context);
};

interface Repeating {
  readonly scan: Scan;
  readonly repetition: Repetition;
  readonly isRepeated: (column: ColumnFacts) => boolean;
}

/** The parent is not run: it is given two rows that agree on all that the repeated side states. */
function fromFacts(
  { scan, repetition, isRepeated }: Repeating,
  grouped: GroupedCall,
  spoiled: readonly Measure[],
  { facts }: RuleContext,
): Claim {
  const { operator, input, call, keys, columns } = grouped;
  const { columns: known, dependencies } = facts.at(scan);
  const repeated = [...known.values()].filter(isRepeated);
  const stated = repeated.flatMap(({ repetitions }) =>
    repetitions.filter(({ site }) => sameSite(site, repetition.site)).map((each) => each.stated),
  );
  const ofStated = closure(dependencies, stated.slice(0, 1), assumingNonNull(repeated));
  const same = [...known].flatMap(([column, each]) =>
    isRepeated(each) || ofStated.has(each.value) ? [referenceTo(column)] : [],
  );
  const twice: Arrange = (demands, row, earlier) =>
    earlier.length !== 1 || together(same)(demands, row, earlier);
  const extras = [...call.arguments.slice(0, 1), ...keys];
  const [name = ''] = extras.map(nameOfValue);
  const intended = countingOnce(grouped, spoiled);
  return {
    aim: {
      through: [operator, scan],
      count: rowsNeededBy(call),
      varied: scan,
      blamed: scan,
      at: new Map([
        [operator, intoOneGroup(grouped)],
        [scan, twice],
      ]),
    },
    last: operator,
    columns,
    extras: [...extras, ...same],
    intended,
    note: `${quoted(scan.name)} was not run: it is given rows that its join can make.`,
    async check(trial) {
      const { rows } = await trial.rowsOf(input, { origins: [scan], extras });
      const parent = await trial.rowsOf(scan, { extras: same });
      const group = repeatedValue(rows, ({ origins }) =>
        (origins[0] ?? []).map((index) => parent.rows[index]?.extras),
      );
      if (!group || new Set(group.map(({ origins }) => keyOf(origins))).size < 2) return undefined;
      const cause =
        `${quoted(scan.name)} shows one row of ${quoted(repetition.side)}, with ${quoted(name)} ` +
        `${cellText(group[0].extras[0])}, on ${group.length} rows`;
      return againstIntended(trial, intended, cause);
    },
  };
}
