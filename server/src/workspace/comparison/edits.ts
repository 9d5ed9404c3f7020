import { posix } from 'node:path';
import { projectFile } from '../../project/layout';
import type { Node, NodeId } from '../../project/node';
import { childPath } from '../../project/paths';
import { tokenize, type Token } from '../../sql/tokenize';
import type { Analysis } from '../analysis';
import { atOnce } from '../at-once';
import { hasSql } from '../model';

/** What differs between two states of a project, found without analysing a model. */
export class Edits {
  private differing: ReadonlySet<string> | undefined;
  private touched: ReadonlySet<NodeId> | undefined;
  private reach: ReadonlySet<NodeId> | undefined;

  constructor(
    readonly present: Analysis,
    readonly baseline: Analysis,
  ) {}

  /** The project's files whose text differs. */
  files(): ReadonlySet<string> {
    if (this.differing) return this.differing;
    const all = new Set([...sourceFiles(this.present), ...sourceFiles(this.baseline)]);
    const differs = (file: string) => textIn(this.present, file) !== textIn(this.baseline, file);
    return (this.differing = new Set([...all].filter(differs)));
  }

  /** The nodes of either side whose own SQL, config or YAML may differ. */
  nodes(): ReadonlySet<NodeId> {
    return this.touched ?? atOnce(this.findNodes());
  }

  /** As `nodes`, a node a step. */
  *findNodes(): Generator<void, ReadonlySet<NodeId>> {
    return (this.touched ??= new Set(this.onlyModels() ?? (yield* this.everyNodeAsked())));
  }

  /** Those nodes, and all that rest on them. */
  reached(): ReadonlySet<NodeId> {
    if (this.reach) return this.reach;
    const reached = new Set(this.nodes());
    for (const id of reached)
      for (const child of this.present.graph.children(id)) reached.add(child);
    return (this.reach = reached);
  }

  /** Analyses a node of one side in steps. */
  prepare(side: Analysis, id: NodeId): Generator<void> {
    return side.prepare(id, this.reached());
  }

  /** A node in the baseline. A model that has been given versions was its latest version. */
  earlier(id: NodeId): Node | undefined {
    return counterpart(id, this.present, this.baseline);
  }

  later(id: NodeId): Node | undefined {
    return counterpart(id, this.baseline, this.present);
  }

  /** Whether the SQL that a node runs differs in more than layout, letter case and comments. */
  sqlDiffers(id: NodeId): boolean {
    const [was, now] = [
      renderedText(this.baseline, this.idThen(id)),
      renderedText(this.present, id),
    ];
    if (was === now) return false;
    const { dialect } = this.present.project.engine();
    const [old, present] = [tokenize(was, dialect), tokenize(now, dialect)];
    return (
      old.length !== present.length ||
      old.some((token, index) => spelling(token) !== spelling(present[index]))
    );
  }

  templateDiffers(id: NodeId): boolean {
    return this.present.project.text(id) !== this.baseline.project.text(this.idThen(id));
  }

  propertiesDiffer(id: NodeId): boolean {
    const said = ({ project }: Analysis, node: NodeId) =>
      JSON.stringify(project.properties(node), without('at', 'description'));
    return said(this.present, id) !== said(this.baseline, this.idThen(id));
  }

  /** The config keys whose values differ. */
  configKeys(id: NodeId): string[] {
    const [was, now] = [
      this.baseline.project.config(this.idThen(id)),
      this.present.project.config(id),
    ];
    return Object.keys({ ...was, ...now }).filter(
      (key) => JSON.stringify(was[key]) !== JSON.stringify(now[key]),
    );
  }

  idThen(id: NodeId): NodeId {
    return this.earlier(id)?.id ?? id;
  }

  /** The usual edit: models that both sides have. It needs nothing else of the baseline. */
  private onlyModels(): NodeId[] | undefined {
    if (this.baseline.options.manifest !== this.present.options.manifest) return undefined;
    const ids: NodeId[] = [];
    for (const file of this.files()) {
      const [now, was] = [this.present, this.baseline].map(({ project }) => project.nodesIn(file));
      const [node] = now ?? [];
      const alone = now?.length === 1 && was?.length === 1;
      if (!alone || node?.language !== 'sql' || was[0]?.id !== node.id) return undefined;
      ids.push(node.id);
    }
    return ids;
  }

  private *everyNodeAsked(): Generator<void, NodeId[]> {
    const { present, baseline } = this;
    const mayRenderApart =
      baseline.options.manifest !== present.options.manifest ||
      [...this.files()].some(
        (file) =>
          SHAPES_RENDERING.test(posix.basename(file)) ||
          [present, baseline].some((side) => DEFINES_MACRO.test(textIn(side, file) ?? '')),
      );
    const differs = (node: Node): boolean => {
      const { id } = node;
      return (
        this.earlier(id)?.id !== id ||
        (node.language === 'python' && this.files().has(node.file)) ||
        this.templateDiffers(id) ||
        this.propertiesDiffer(id) ||
        this.configKeys(id).length > 0 ||
        present.project.parents(id).join() !== baseline.project.parents(id).join() ||
        (mayRenderApart && hasSql(node) && renderedText(present, id) !== renderedText(baseline, id))
      );
    };
    const edited: Node[] = [];
    for (const node of present.project.nodes()) {
      if (differs(node)) edited.push(node);
      yield;
    }
    const gone = baseline.project.nodes().filter(({ id }) => !this.later(id));
    return [...edited, ...gone].map(({ id }) => id);
  }
}

export function spelling(token: Token | undefined): string {
  return token ? token.key || `${token.kind} ${token.text}` : '';
}

/** For `JSON.stringify`. */
export function without(...keys: string[]) {
  return (key: string, value: unknown) => (keys.includes(key) ? undefined : value);
}

export const DEFINES_MACRO = /\{%[-+]?\s*macro\s+(\w+)/;
const SHAPES_RENDERING = /^(?:dbt_project|packages|dependencies|profiles|grainline)\.yml$/;
const SOURCE_FILE = /\.(?:sql|ya?ml|jinja2?|j2|py|csv|dbtignore)$/i;
/** Far deeper than real projects go; it ends a folder that links to itself. */
const MAX_DEPTH = 32;

function counterpart(id: NodeId, from: Analysis, to: Analysis): Node | undefined {
  const same = to.project.node(id);
  const node = same ? undefined : from.project.node(id);
  if (node?.kind !== 'model') return same;
  const [here, there] = [from, to].map(({ project }) =>
    project.resolve({ kind: 'ref', name: node.name }, node.packageName),
  );
  const other = here === id && there !== undefined ? to.project.node(there) : undefined;
  const versioned = (node.version === undefined) !== (other?.version === undefined);
  return other && versioned && !from.project.node(other.id) ? other : undefined;
}

function renderedText({ project }: Analysis, id: NodeId): string {
  const { branches, fault } = project.render(id);
  return branches?.map(({ text }) => text).join('\n;') ?? fault?.message ?? '';
}

/** Of a seed, only the header bears on a contract. */
function textIn({ host }: Analysis, file: string): string | undefined {
  if (!/\.csv$/i.test(file)) return host.read(file)?.text;
  return host.readStart(file)?.text?.split(/\r?\n/, 1)[0];
}

export function sourceFiles({ project, host }: Analysis): string[] {
  const files: string[] = [];
  const visit = (folder: string, depth: number): void => {
    const entries = host.list(folder);
    if (depth > MAX_DEPTH || entries.some(({ name }) => name === 'pyvenv.cfg')) return;
    const isRoot = entries.some(({ name }) => childPath(folder, name) === projectFile(folder));
    for (const { name, kind } of entries) {
      if (kind === 'file') {
        if (SOURCE_FILE.test(name)) files.push(childPath(folder, name));
      } else if (!/^\.|^node_modules$/.test(name) && !(isRoot && /^(?:target|logs)$/.test(name))) {
        visit(childPath(folder, name), depth + 1);
      }
    }
  };
  for (const folder of project.folders()) visit(folder, 0);
  return files;
}
