import { quoted } from '../../facts/evidence';
import { columnFinder } from '../../facts/names';
import type { Column } from '../../plan/expression';
import type { Expression, Relation } from '../../plan/plan';
import { columnsIn, inputsOf, outputOf } from '../../plan/walk';
import type { Claim, Claims } from '../claim';
import { alike, indexesIn } from '../differences';
import { referenceTo } from '../emit/steps';
import { termOf } from '../rows/terms';
import type { Occurrence } from '../../rules/joins/occurrences';
import { cellText } from '../wording';
import { letsDecide, misreading, occurrenceOf } from './misreading';

const NEVER_TRUE = ['<>', '<', '>', 'distinct'];

/** Wrong: the rows differ from those of the comparison that was meant, or it tells none apart. */
export const selfComparison: Claims = function* (suspect) {
  const occurrence = occurrenceOf(suspect);
  if (!occurrence) return;
  const { part, relation } = occurrence;
  if (part.kind !== 'compare' && part.kind !== 'between') return;
  const [value, again] =
    part.kind === 'compare' ? [part.left, part.right] : [part.operand, part.high];
  const [own] = columnsIn(value);
  const namesake = own && again.kind === 'column' ? namesakeOf(own, relation) : undefined;
  if (part.kind === 'compare' && namesake) {
    const meant = { ...part, right: referenceTo(namesake) };
    yield misreading(occurrence, {
      meant,
      cause: `The two tables differ in ${quoted(namesake.name)}, which is compared only with itself`,
      arrange: (demands, row) =>
        demands.hasValue(termOf(value, row)) &&
        demands.holds(termOf(meant, row), NEVER_TRUE.includes(part.operator)),
    });
  }
  yield indifference(occurrence, value, suspect.report.about[0] ?? '');
};

/** Rows that differ in the value, and in nothing else that the comparison reads, fare alike. */
function indifference(occurrence: Occurrence, value: Expression, name: string): Claim {
  const { part, relation, into } = occurrence;
  const others = columnsIn(part).filter((column) => !columnsIn(value).includes(column));
  const extras = [value, part, ...others.map(referenceTo)];
  const isJoin = relation.kind === 'join';
  const source = isJoin ? relation : (inputsOf(relation)[0] ?? relation);
  const side = inputsOf(source).find((each) =>
    outputOf(each).some((it) => columnsIn(value).includes(it)),
  );
  const varied = source.kind === 'join' && side ? side : source;
  return {
    aim: {
      through: [relation],
      count: 2,
      varied,
      blamed: varied,
      waived: [part],
      at: new Map([
        [
          relation,
          (demands, row, [first]) =>
            letsDecide(occurrence, demands, row) &&
            (!first ||
              (demands.compare(termOf(value, row), '<>', termOf(value, first)) &&
                others.every((it) => demands.compare(row.get(it), '=', first.get(it))))),
        ],
      ]),
    },
    last: relation,
    columns: into ? [into] : columnsIn(part),
    extras,
    async check(trial) {
      const { rows } = await trial.rowsOf(source, { extras });
      const [group] = alike(
        rows.filter((row) => row.extras[0] !== null && row.extras[1] !== null),
        (row) => row.extras.slice(1),
      ).filter(([a, b]) => a.extras[0] !== b.extras[0]);
      // A comparison that reads another column is not one of a value with itself.
      if (!group || (part.kind === 'compare' && others.length > 0)) return undefined;
      const [a, b] = group;
      const result = await trial.result();
      const explanation =
        `${quoted(name)} makes no difference to the comparison: it is ${cellText(a.extras[1])} ` +
        `for ${cellText(a.extras[0])} and for ${cellText(b.extras[0])} alike.`;
      return { explanation, result, marked: indexesIn(result, () => true), columns: [] };
    },
  };
}

/** The nearest column of the same name in another table of the FROM. */
function namesakeOf(own: Column, relation: Relation): Column | undefined {
  const columns = inputsOf(relation).flatMap(outputOf);
  return columnFinder(columns.filter((column) => column !== own).reverse())(own.name);
}
