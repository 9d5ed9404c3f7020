import type { Expression, Filter, Join } from '../../plan/plan';
import { columnsIn } from '../../plan/walk';
import type { Fix, FixEdit, RuleContext } from '../rule';
import { restOfFrom } from './flow';
import { isPartlyUnread } from './sides';

/** An outer join whose padded `side` the `rejecting` conjuncts of a filter undo. */
export interface UndoneJoin {
  readonly join: Join;
  readonly side: 'left' | 'right';
  readonly filter: Filter;
  readonly rejecting: readonly Expression[];
}

export function fixesOfUndone(undone: UndoneJoin, context: RuleContext): Fix[] {
  const { join, side } = undone;
  const type = join.type === 'full' ? side : 'inner';
  const plain: Fix = {
    title: `Write ${type.toUpperCase()} JOIN`,
    edits: [
      {
        span: join.keywords,
        parts: [`${join.written === 'natural' ? 'natural ' : ''}${type} join`],
      },
    ],
  };
  const moved = movedToOn(undone, context);
  return moved ? [{ title: 'Move the condition to ON', edits: moved }, plain] : [plain];
}

function movedToOn(
  { join, filter, rejecting }: UndoneJoin,
  context: RuleContext,
): FixEdit[] | undefined {
  const { condition } = join;
  if (join.written !== 'on' || join.type === 'full' || !condition) return undefined;
  if (!restOfFrom(join, context).includes(filter) || rejecting.some(isPartlyUnread))
    return undefined;
  const inScope = context.facts.at(join).columns;
  if (!rejecting.flatMap(columnsIn).every((column) => inScope.has(column))) return undefined;
  const removals = removalsOf(filter, rejecting);
  if (!removals) return undefined;
  const added = rejecting.flatMap(({ kind, span }) =>
    kind === 'or' ? [' and (', span, ')'] : [' and ', span],
  );
  const point = (at: number) => ({ start: at, end: at });
  const loose = condition.kind === 'or' && !condition.bracketed;
  const opening = loose ? [{ span: point(condition.span.start), parts: ['('] }] : [];
  const closing = { span: point(join.span.end), parts: loose ? [')', ...added] : added };
  return [...opening, closing, ...removals];
}

/** A span leaves out an expression's own brackets, so an edit never stops at a bracketed one. */
function removalsOf(
  { condition, input, span }: Filter,
  removed: readonly Expression[],
): FixEdit[] | undefined {
  const all = condition.kind === 'and' ? condition.operands : [condition];
  if (!removed.every((each) => all.includes(each))) return undefined;
  if (removed.length === all.length)
    return [{ span: { start: input.span.end, end: span.end }, parts: [] }];
  if (condition.bracketed) return undefined;
  const edits: FixEdit[] = [];
  for (let index = 0; index < all.length; index++) {
    const first = all[index];
    if (!first || !removed.includes(first)) continue;
    const previous = all[index - 1];
    const rest = all.slice(index);
    const length = rest.findIndex((each) => !removed.includes(each));
    const [last, next] = length < 0 ? [all.at(-1), undefined] : [rest[length - 1], rest[length]];
    if (previous && !previous.bracketed && last && (!next || !last.bracketed)) {
      edits.push({
        span: { start: previous.span.end, end: next ? last.span.end : condition.span.end },
        parts: [],
      });
    } else if (next && !next.bracketed && (!previous || !first.bracketed)) {
      edits.push({
        span: { start: previous ? first.span.start : condition.span.start, end: next.span.start },
        parts: [],
      });
    } else return undefined;
    index += length < 0 ? rest.length : length;
  }
  return edits;
}
