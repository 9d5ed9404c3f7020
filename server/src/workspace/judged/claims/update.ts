import { isMap, isSeq, parseDocument, visit, YAMLSeq, type Document, type YAMLMap } from 'yaml';
import { append } from '../../../../../shared/src/grouped';
import type { Fault, Node } from '../../../project/node';
import { relativePath } from '../../reported';
import type { FamilyContext } from '../family';
import { isAsWritten, judgedClaims, keyOf } from './claims';
import { claimsFile, claimsPath, nodesOf, type Entry } from './claims-file';
import { statementsOf, type Statement } from './statements';

const HEADER = `# What this project's descriptions and comments claim. \`grainline judge\` adds claims, keeps \`file\`
# and \`line\` up to date, and checks each claim against the SQL. Your edits and comments are kept.
#   To switch one off, add \`enabled: false\`. An entry that is only deleted comes back.
#   To reword one, change \`claim\` and keep \`id\`.
#   To add one, give \`model\`, \`claim\` and perhaps \`column\`.
claims:
`;

export type Update = { readonly text: string | undefined } | { readonly faults: readonly Fault[] };

/** `claims.yml` with the claims of `nodes` brought up to date; no text if it already is. */
export function updatedClaims(context: FamilyContext, nodes: readonly Node[]): Update {
  const { analysis } = context;
  const { entries, faults } = claimsFile(analysis, undefined);
  if (faults.length > 0) return { faults };
  const file = claimsPath(analysis);
  const lines = analysis.lines(file);
  const before = lines.text.trim() === '' ? HEADER : lines.text.replace(/\r\n?/g, '\n');
  const document: Document = parseDocument(before, { version: '1.1', prettyErrors: false });
  const [error] = document.errors;
  if (error) {
    const { start } = lines.span(before.slice(0, error.pos[0]).split('\n').length - 1);
    const message = `Invalid YAML: ${error.message}`;
    return { faults: [{ file, span: { start, end: start }, message }] };
  }
  const editor = new Editor(context, document);
  editor.update(entries, nodes);
  if (!editor.changed) return { text: undefined };
  const text = document.toString({ lineWidth: 0, directives: /^(?:---|%YAML)/m.test(before) });
  return { text: text.replaceAll('\n', lines.ending) };
}

class Editor {
  changed = false;
  private readonly list: YAMLSeq;

  constructor(
    private readonly context: FamilyContext,
    private readonly document: Document,
  ) {
    const list = document.get('claims', true);
    this.list = isSeq(list) ? list : new YAMLSeq();
    if (isSeq(list)) return;
    const { comment, commentBefore } = (list ?? {}) as Partial<YAMLSeq>;
    this.list.commentBefore = [commentBefore, comment].filter(Boolean).join('\n') || null;
    if (!isMap(document.contents)) document.contents = document.createNode({});
    document.set('claims', this.list);
  }

  update(entries: readonly Entry[], nodes: readonly Node[]): void {
    const { analysis } = this.context;
    const rows = entries.map((entry, index) => {
      const item = this.list.items[index];
      return { entry, item: isMap(item) ? item : undefined, owners: nodesOf(analysis, entry) };
    });
    const byNode = new Map(nodes.map(({ id }) => [id, [] as typeof rows]));
    for (const row of rows) for (const { id } of row.owners) byNode.get(id)?.push(row);
    const orphans = new Set(rows.filter(({ owners }) => owners.length === 0));
    const lapsed = new Set<unknown>();
    const added = new Map<unknown, unknown[]>();

    for (const node of nodes) {
      const own = byNode.get(node.id) ?? [];
      const statements = new Map(statementsOf(analysis, node.id).map((it) => [it.id, it]));
      const covered = new Set(own.map(({ entry }) => keyOf(entry)));
      for (const { entry, item, owners } of own) {
        if (entry.id === undefined || owners.length > 1) continue;
        const source = statements.get(entry.id);
        if (source || !isDisposable(entry, item)) this.put(item, this.whereIs(source));
        else lapsed.add(item);
      }
      for (const statement of judgedClaims(node, this.context)) {
        if (covered.has(statement.id)) continue;
        const where = this.whereIs(statement);
        // The same sentence under a model that is gone: the model was renamed.
        const moved = [...orphans].find(({ entry }) => entry.id === statement.id);
        if (moved) {
          orphans.delete(moved);
          this.put(moved.item, { model: node.label, ...where });
          continue;
        }
        const { column, text: claim, id } = statement;
        const after = own.at(-1)?.item;
        const item = this.document.createNode({ model: node.label, column, claim, ...where, id });
        append(added, after, item);
      }
    }
    for (const { entry, item } of orphans) if (isDisposable(entry, item)) lapsed.add(item);
    if (lapsed.size === 0 && added.size === 0) return;
    this.changed = true;
    this.list.flow = false;
    this.list.items = [
      ...this.list.items.flatMap((it) => [
        ...(lapsed.has(it) ? [] : [it]),
        ...(added.get(it) ?? []),
      ]),
      ...(added.get(undefined) ?? []),
    ];
  }

  private whereIs(statement: Statement | undefined) {
    if (!statement) return { file: undefined, line: undefined };
    const { analysis } = this.context;
    const { file, start } = statement.place;
    return {
      file: relativePath(analysis, file),
      line: analysis.lines(file).lineAt(start) + 1,
    };
  }

  private put(item: YAMLMap | undefined, fields: Record<string, string | number | undefined>) {
    for (const [key, value] of Object.entries(fields)) {
      if (!item || item.get(key) === value) continue;
      if (value !== undefined) item.set(key, value);
      else if (isMarked(item)) continue;
      else item.delete(key);
      this.changed = true;
    }
  }
}

/** Only an entry that no person has touched may go with its sentence. */
function isDisposable(entry: Entry, item: YAMLMap | undefined): boolean {
  return item !== undefined && entry.enabled && isAsWritten(entry) && !isMarked(item);
}

function isMarked(item: YAMLMap): boolean {
  let marked = false;
  visit(item, {
    Node(_key, node) {
      marked ||= Boolean(node.comment ?? node.commentBefore ?? node.anchor);
    },
  });
  return marked;
}
