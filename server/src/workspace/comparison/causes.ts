import type { Clues, TracedChange } from '../../contracts/change';
import type { Node, NodeId, YamlPath } from '../../project/node';
import { relativePath } from '../../project/paths';
import type { Place } from '../../text/span';
import { hasSql } from '../model';
import { without, type Edits } from './edits';
import type { Cause, ModelChange } from './model-change';
import { firstEdit, lineAt, placeNow } from './places';
import { SharedEdits } from './shared-edits';
import { SqlCauses } from './sql-cause';

export interface Upstream {
  changesOf(id: NodeId): readonly ModelChange[];
  /** Whether what children see of a node differs. */
  moved(id: NodeId): boolean;
}

/** The config keys that decide what a table keeps of the rows that its SQL gives. */
const STORAGE_KEYS = ['unique_key', 'materialized', 'incremental_strategy', 'strategy', 'contract'];

/** Traces changes back to the edits that made them. */
export class Causes {
  private readonly shared: SharedEdits;
  private readonly sql: SqlCauses;

  constructor(
    private readonly edits: Edits,
    private readonly upstream: Upstream,
  ) {
    this.shared = new SharedEdits(edits);
    this.sql = new SqlCauses(edits, this.shared);
  }

  of(node: Node, change: TracedChange): Pick<ModelChange, 'cause' | 'follows'> {
    const { edits } = this;
    const clues = { ...change.clues, column: change.column };
    const edited = edits.nodes().has(node.id);
    const declared = edited && clues.declared && this.inYaml(node, clues);
    if (declared) return { cause: declared };
    const parent = this.parentChange(node, change, edited && edits.sqlDiffers(node.id));
    if (parent) return { cause: parent.cause, follows: parent.follows ?? parent };
    const own = edited ? this.inSql(node, clues) : undefined;
    const configured = own ?? (edited ? this.inConfig(node, STORAGE_KEYS) : undefined);
    return { cause: configured ?? this.above(node, clues) ?? this.anyEdit(node, clues) };
  }

  /** Why a model is there on one side only. */
  ofPresence(node: Node, isNew: boolean): Cause {
    const { present, baseline } = this.edits;
    const [has, lacks] = isNew ? [present, baseline] : [baseline, present];
    const filed = lacks.host.read(node.file) !== undefined;
    const mine = (place: Place | undefined): Cause => ({ kind: 'model', label: node.label, place });
    if (filed && this.edits.files().has(node.file))
      return mine(firstEdit(node.file, present, baseline));
    const { at } = has.project.properties(node.id);
    const version = node.version === undefined ? undefined : at;
    const switched = filed ? present.project.configAt(node.id, 'enabled') : undefined;
    const variable = this.shared.usedBy(has.project.text(node.id) ?? '');
    const path = [switched, filed ? at : version, has.project.configAt(node.id, 'enabled')].find(
      (each) => each && this.edits.files().has(each.file),
    );
    if (path) return this.atPath(path, isNew || path === switched);
    return (
      (filed ? variable : undefined) ??
      mine(isNew || filed ? lineAt(present, node.file, 0) : undefined)
    );
  }

  /** A parent's change that this one repeats. If the model was edited too, it must be the same. */
  private parentChange(node: Node, change: TracedChange, strictly: boolean) {
    if (change.kind === 'filter_changed') return undefined;
    const { project } = this.edits.present;
    const sources = change.clues.sources ?? [];
    const all = project.parents(node.id).flatMap((parent) => this.upstream.changesOf(parent));
    const feeds = ({ node: { id }, column, renamedTo }: ModelChange) =>
      sources.some(
        (source) =>
          source.node === id &&
          [column, renamedTo].some((name) => name?.toLowerCase() === source.column.toLowerCase()),
      );
    const related = all.filter((each) =>
      change.column === undefined ? each.kind === change.kind : feeds(each),
    );
    const same = related.find(
      ({ kind, before, level }) =>
        kind === change.kind &&
        (level === change.level || kind === 'values_changed') &&
        (!!change.column || before === change.before),
    );
    return strictly ? same : (same ?? related[0]);
  }

  private inSql(node: Node, clues: Clues): Cause | undefined {
    return hasSql(node) && this.edits.sqlDiffers(node.id) ? this.sql.of(node, clues) : undefined;
  }

  private inConfig(node: Node, keys: readonly string[]): Cause | undefined {
    const { present, baseline } = this.edits;
    const key = this.edits.configKeys(node.id).find((each) => keys.includes(each));
    if (key === undefined) return undefined;
    const now = present.project.configAt(node.id, key);
    const was = baseline.project.configAt(this.edits.idThen(node.id), key);
    const path = [now, was].find((at) => at && this.edits.files().has(at.file));
    if (path) return this.atPath(path, path === now);
    const place = present.locate({ node: node.id, kind: 'config', key });
    return {
      kind: 'model',
      label: node.label,
      place: place && lineAt(present, place.file, place.start),
    };
  }

  /** The first statement about the node, or about the changed column, that only one side makes. */
  private inYaml(node: Node, clues: Clues): Cause | undefined {
    const { present, baseline } = this.edits;
    if (!this.edits.propertiesDiffer(node.id)) return this.inConfig(node, ['contract']);
    const [now = [], was = []] = [
      present.project.properties(node.id),
      baseline.project.properties(this.edits.idThen(node.id)),
    ].map(({ assertions, columns, settings }) =>
      [...assertions, ...columns, ...(settings?.columns ?? [])].map((each) => ({
        at: each.at,
        text: JSON.stringify(each, without('at', 'description')),
      })),
    );
    const only = (side: typeof now, other: typeof now) =>
      side.filter(({ text }) => !other.some((each) => each.text === text));
    const candidates = [
      ...only(now, was).map((each) => ({ ...each, isPresent: true })),
      ...only(was, now).map((each) => ({ ...each, isPresent: false })),
    ];
    const isClue = ({ at, isPresent }: (typeof candidates)[number]) => {
      const clue = isPresent ? clues.now : clues.was;
      return clue?.kind === 'yaml' && JSON.stringify(clue.at) === JSON.stringify(at);
    };
    const names = [clues.column, ...(clues.sources ?? []).map((each) => each.column)];
    const mentions = ({ text }: (typeof candidates)[number]) =>
      names.some((name) => name && text.toLowerCase().includes(JSON.stringify(name.toLowerCase())));
    const found = candidates.find(isClue) ?? candidates.find(mentions) ?? candidates[0];
    return found && this.atPath(found.at, found.isPresent);
  }

  private atPath(at: YamlPath, isPresent: boolean): Cause {
    const { present, baseline } = this.edits;
    const found = (isPresent ? present : baseline).project.locate(at);
    const place =
      found &&
      (isPresent ? lineAt(present, at.file, found.start) : placeNow(found, present, baseline));
    return {
      kind: 'yaml',
      label: relativePath(present.project.root, at.file),
      place: place ?? firstEdit(at.file, present, baseline),
    };
  }

  /** The nearest edit upstream, where no parent's contract shows it: a source's test, say. */
  private above(node: Node, clues: Clues): Cause | undefined {
    const { project } = this.edits.present;
    const hinted = [clues.was, clues.now, ...(clues.sources ?? [])].flatMap((clue) =>
      clue && 'node' in clue && clue.node !== undefined ? [clue.node] : [],
    );
    const reached = new Set([node.id]);
    for (const id of reached)
      for (const parent of project.parents(id))
        if (this.upstream.moved(parent)) reached.add(parent);
    reached.delete(node.id);
    const edited = [...reached].filter((id) => this.edits.nodes().has(id));
    const id = hinted.find((each) => edited.includes(each)) ?? edited[0];
    const ancestor = id === undefined ? undefined : project.node(id);
    return (
      ancestor && (this.upstream.changesOf(ancestor.id)[0]?.cause ?? this.anyEdit(ancestor, clues))
    );
  }

  private anyEdit(node: Node, clues: Clues): Cause {
    const { present, baseline } = this.edits;
    const sites = [clues.now, clues.was].map((clue) =>
      clue?.kind === 'written' ? undefined : clue,
    );
    const own = { ...clues, now: sites[0], was: sites[1] };
    return (
      this.inSql(node, own) ??
      this.inYaml(node, own) ??
      this.inConfig(node, STORAGE_KEYS) ?? {
        kind: 'model',
        label: node.label,
        place: firstEdit(node.file, present, baseline),
      }
    );
  }
}
