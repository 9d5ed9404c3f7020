import { listed, quoted } from '../../facts/evidence';
import { columnsIn, outputOf } from '../../plan/walk';
import { specOf, windowCallsIn } from '../../rules/reproducibility/windows';
import { shownName } from '../../rules/shown-name';
import type { Claims } from '../claim';
import { alike, differenceOf } from '../differences';
import { namedIn } from '../present';
import type { Arrange } from '../rows/aim';
import { termOf } from '../rows/terms';
import { cellText, rowsText } from '../wording';
import { together } from './grouped-call';

/** Wrong: two rows tie in the window's order, and the same rows in reverse give another result. */
export const windowTies: Claims = function* ({ report, context }) {
  const found = windowCallsIn(context).find(({ call }) => call.column === report.at);
  if (!found) return;
  const { window, call } = found;
  const { input } = window;
  const spec = specOf(call);
  const names = namedIn(report.message);
  const atStake = outputOf(input).filter(({ name }) => names.includes(name));
  const tie: Arrange = (demands, row, earlier) => {
    const [first] = earlier;
    if (!together(spec)(demands, row, earlier)) return false;
    const values = (of: typeof row) => [
      ...call.arguments.slice(0, 1).map((each) => termOf(each, of)),
      ...atStake.map((column) => of.get(column)),
    ];
    const theirs = first ? values(first) : [];
    values(row).forEach((ours, at) => {
      const other = theirs[at];
      if (other) demands.sketch.any([() => demands.compare(ours, '<>', other)]);
    });
    return true;
  };
  const shared = spec.filter((each) => columnsIn(each).length > 0);
  const sharing = [...new Set(shared.map((each) => shownName(each, context.plan)))];
  yield {
    aim: {
      through: [window],
      count: 2,
      varied: input,
      blamed: input,
      at: new Map([[window, tie]]),
    },
    last: window,
    columns: [...[...spec, ...call.arguments].flatMap(columnsIn), call.column],
    extras: spec,
    async check(trial) {
      const [result, reordered] = [await trial.result(), await trial.result({ ties: 'last' })];
      const difference = differenceOf(result, reordered);
      if (!difference) return undefined;
      const { rows } = await trial.rowsOf(input, { extras: spec });
      const [tied] = alike(rows, ({ extras }) => extras);
      if (!tied) return undefined;
      const { cells, extra } = difference;
      const cell = cells.find(({ name }) => names.includes(name)) ?? cells[0];
      const effect = cell
        ? `${quoted(cell.name)} is ${cellText(cell.is)} in one order and ${cellText(cell.other)} in the other`
        : `the result has ${rowsText(result.rows.length)} in one order and ${reordered.rows.length} in the other`;
      const cause = sharing[0] ? `have the same ${listed(sharing)}` : 'come in no order';
      const explanation = `${tied.length} rows ${cause}, so ${call.name.toUpperCase()} may take either first: ${effect}.`;
      return {
        explanation,
        result,
        reordered,
        marked: extra,
        columns: cells.map(({ name }) => name),
      };
    },
  };
};
