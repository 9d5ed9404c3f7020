import type { Relation, SelectScope } from '../../plan/plan';
import { outputOf } from '../../plan/walk';
import type { Node } from '../../project/node';
import { tokenize } from '../../sql/tokenize';
import { encloses, touches, type Span } from '../../text/span';
import type { Analysis } from '../analysis';
import { readModel, type AnalysedBranch } from '../model';
import type { InPlan, PlanColumn } from './subject';
import { wordAt } from './written';

/** What can be named at a cursor. `span` is the word that is being typed. */
export interface InScope {
  readonly span: Span;
  /** The cursor follows `alias.`. */
  readonly qualified: boolean;
  readonly columns: readonly (PlanColumn & { readonly alias: string })[];
  readonly relations: readonly (InPlan & { readonly name: string; readonly relation: Relation })[];
}

/** Stands for the unfinished word while the model is read. */
const MARKER = 'grainline_cursor';
/** What an unfinished item, call or CASE may still lack, likeliest first. */
const ENDINGS = ['', ',', ')', '),', '))', ' end', ' then 1 end', ' then 1 end,', ' end)'];

/** Undefined in a comment, a string or a tag, and where no ending makes the model readable. */
export function inScopeAt(analysis: Analysis, node: Node, offset: number): InScope | undefined {
  const { project, host } = analysis;
  const { text } = analysis.lines(node.file);
  const word = wordAt(text, offset);
  // A quote or a number's point asks for completions too, and is not the start of a name.
  const before = text.charAt(word.start - 1);
  const numeric = before === '.' ? wordAt(text, word.start - 1) : word;
  if (/^\d/.test(numeric.text) || /['"]/.test(before)) return undefined;
  // Reads the parents in a loop, not by recursion.
  analysis.digest(node.id);
  for (const ending of ENDINGS) {
    const mended = text.slice(0, word.start) + MARKER + ending + text.slice(word.end);
    // Not through the analysis, which would keep the trial as the model's last good summary.
    const found = host.trying(node.file, mended, () => {
      const cursor = cursorIn(analysis, node, word.start);
      if (!cursor) return 'not in SQL';
      const model = readModel(node, project, analysis.parent);
      const branch =
        'branches' in model && model.branches.find(({ rendered }) => rendered.name === cursor.name);
      return branch ? namesAt({ node: node.id, branch }, cursor) : 'unread';
    });
    if (found !== 'unread') return found === 'not in SQL' ? undefined : { ...found, span: word };
  }
  return undefined;
}

interface RenderedCursor {
  readonly offset: number;
  readonly qualifier: string | undefined;
  /** The word or symbol before it. */
  readonly after: string | undefined;
}

function cursorIn({ project }: Analysis, node: Node, at: number) {
  for (const { name, text, map } of project.render(node.id).branches ?? []) {
    const offset = map.toRendered(at).find(({ verbatim }) => verbatim)?.start;
    if (offset === undefined) continue;
    const tokens = tokenize(text, project.engine().dialect);
    const index = tokens.findIndex(({ kind, start }) => kind === 'word' && start === offset);
    if (index < 0) return undefined;
    const after = tokens[index - 1]?.key;
    return { name, offset, after, qualifier: after === '.' ? tokens[index - 2]?.text : undefined };
  }
  return undefined;
}

function namesAt(within: InPlan, cursor: RenderedCursor): Omit<InScope, 'span'> {
  const { plan } = within.branch;
  const { offset, qualifier, after } = cursor;
  const nothing = { qualified: qualifier !== undefined, columns: [], relations: [] };
  if (after === 'as') return nothing;
  const mention = plan.mentions.find(({ span }) => touches(span, offset + 1));
  if (mention?.kind === 'relation') {
    const isTable = mention.relation.kind === 'scan' && mention.relation.name === MARKER;
    const earlier = isTable ? plan.ctes.filter(({ body }) => body.span.end < offset) : [];
    const relations = earlier.map(({ name, body }) => ({ ...within, name, relation: body }));
    return { ...nothing, relations };
  }

  const selects = plan.selects
    .filter(({ span }) => touches(span, offset))
    .sort((a, b) => b.span.start - a.span.start);
  const isMeant = ({ alias }: SelectScope['tables'][number]) =>
    qualifier === undefined || alias.toLowerCase() === qualifier.toLowerCase();
  const select = selects.find(({ tables }) => tables.some(isMeant));
  if (!select) return nothing;
  const tables = select.tables.filter(isMeant);
  const columns = tables.flatMap(({ alias, relation }) => {
    const joined = afterJoins(within.branch, select, relation, offset);
    return outputOf(relation)
      .filter(({ name }) => name !== '' && name !== MARKER)
      .map((column) => ({ ...within, alias, column, relation: joined }));
  });
  const relations = tables
    .filter(({ alias }) => qualifier === undefined && alias !== '')
    .map(({ alias, relation }) => ({ ...within, name: alias, relation }));
  return { ...nothing, columns, relations };
}

/** The last join that has made its rows by the time of the cursor: an outer one brings NULLs. */
function afterJoins(
  { plan, facts }: AnalysedBranch,
  select: SelectScope,
  table: Relation,
  offset: number,
): Relation {
  const [column] = outputOf(table);
  const joins = plan.relations.filter(
    (each) =>
      each.kind === 'join' &&
      encloses(select.span, each.span) &&
      column !== undefined &&
      facts.at(each).columns.has(column),
  );
  const typedIn = joins.findIndex(({ span }) => touches(span, offset));
  return (typedIn < 0 ? joins.at(-1) : joins[typedIn - 1]) ?? table;
}
