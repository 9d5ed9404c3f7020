import { CompletionItemKind, type CompletionItem, type MarkupKind } from 'vscode-languageserver';
import * as z from 'zod';
import type { Node } from '../../project/node';
import type { Dialect } from '../../sql/dialects';
import { RESERVED } from '../../sql/keywords';
import { meaningOfColumn } from '../../workspace/meaning/column';
import { grainsOfRelation } from '../../workspace/meaning/grain';
import { inScopeAt, type InScope } from '../../workspace/meaning/in-scope';
import { openArgumentAt, type OpenArgument } from '../../workspace/meaning/written';
import { relativePath } from '../../workspace/reported';
import type { Workspace } from '../../workspace/workspace';
import { rangeOf } from '../ranges';
import { columnCard, columnDetail } from './column-card';
import type { Cursor } from './cursor';
import { markupOf } from './markup';
import { nodeCard } from './relation-card';
import { grainLabel } from './wording';

export const TRIGGER_CHARACTERS = ['.', "'", '"'];

const nodeDataSchema = z.object({ root: z.string(), node: z.string() });

export function completions(cursor: Cursor, kind: MarkupKind): CompletionItem[] {
  const { analysis, file, lines, offset } = cursor;
  const argument = openArgumentAt(lines.text, offset);
  if (argument) {
    const range = rangeOf(lines, argument.span);
    return nodeItems(cursor, argument).map((item) => ({
      ...item,
      textEdit: { range, newText: item.label },
    }));
  }
  return analysis.project.nodesIn(file).flatMap((node) => {
    const scope = node.language === 'sql' ? inScopeAt(analysis, node, offset) : undefined;
    return scope ? scopeItems(cursor, scope, kind) : [];
  });
}

/** A node's card needs its analysis, so it is made only for the item that is selected. */
export function resolveCompletion(
  workspace: Workspace,
  item: CompletionItem,
  kind: MarkupKind,
): CompletionItem {
  const { data } = nodeDataSchema.safeParse(item.data);
  const open = workspace.usable().find(({ analysis }) => analysis.project.root === data?.root);
  if (!data || !open) return item;
  const { analysis } = open;
  return { ...item, documentation: markupOf(nodeCard(analysis, data.node), kind, analysis) };
}

function nodeItems({ analysis, file }: Cursor, { callee, after }: OpenArgument): CompletionItem[] {
  const { project } = analysis;
  const nodes = project
    .nodes()
    .filter((node) => (node.kind === 'source') === (callee === 'source'));
  if (callee === 'source' && after === undefined) {
    const names = new Set(nodes.flatMap(({ sourceName }) => sourceName ?? []));
    return [...names].map((label) => ({
      label,
      kind: CompletionItemKind.Module,
      detail: 'source',
    }));
  }
  const isOffered = (node: Node) =>
    (node.language === 'yaml' || node.file !== file) &&
    (after === undefined || after === (node.sourceName ?? node.packageName));
  // Versions of a model, and a package's namesake, are one name to type.
  const byName = new Map<string, Node>();
  for (const node of nodes.filter(isOffered)) {
    if (!byName.get(node.name)?.own) byName.set(node.name, node);
  }
  return [...byName.values()].map((node) => {
    const reference = { kind: 'ref', name: node.name, packageName: after } as const;
    const meant = node.version === undefined ? node.id : project.resolve(reference, project.name());
    return {
      label: node.name,
      kind: CompletionItemKind.Class,
      detail: `${node.kind} · ${relativePath(analysis, node.file)}`,
      sortText: `${node.own ? 0 : 1}${node.name}`,
      data: { root: project.root, node: meant ?? node.id },
    };
  });
}

function scopeItems({ analysis, lines }: Cursor, scope: InScope, kind: MarkupKind) {
  const { dialect } = analysis.project.engine();
  const range = rangeOf(lines, scope.span);
  const counts = new Map<string, number>();
  for (const { column } of scope.columns) {
    const name = column.name.toLowerCase();
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  const columns = scope.columns.map((each): CompletionItem => {
    const { alias, column } = each;
    const meaning = meaningOfColumn(analysis, each);
    const ambiguous =
      !scope.qualified && alias !== '' && (counts.get(column.name.toLowerCase()) ?? 0) > 1;
    const name = spelled(column, dialect);
    return {
      label: ambiguous ? `${alias}.${column.name}` : column.name,
      filterText: column.name,
      kind: CompletionItemKind.Field,
      textEdit: {
        range,
        newText: ambiguous ? `${spelled({ name: alias }, dialect)}.${name}` : name,
      },
      ...(meaning && {
        detail: columnDetail(analysis, meaning),
        // Without links: the plan is of a mended text, whose places are not the buffer's.
        documentation: markupOf(columnCard(analysis, meaning), kind),
      }),
    };
  });
  const relations = scope.relations.map(({ name, branch, relation }): CompletionItem => {
    const [grain] = grainsOfRelation(branch, relation);
    return {
      label: name,
      kind: CompletionItemKind.Class,
      detail: grain && grainLabel(grain),
      textEdit: { range, newText: spelled({ name }, dialect) },
    };
  });
  // A table's own order says more than the alphabet does.
  const all = [...columns, ...relations];
  const width = String(all.length).length;
  return all.map((item, index) => ({ ...item, sortText: String(index).padStart(width, '0') }));
}

function spelled({ name, quoted }: { name: string; quoted?: true }, { quote }: Dialect): string {
  const plain = !quoted && /^[\p{L}_][\p{L}\p{N}_$]*$/u.test(name);
  if (plain && !RESERVED.has(name.toLowerCase())) return name;
  return quote + name.replaceAll(quote, quote + quote) + quote;
}
