import type { Reach } from '../../../../shared/src/report';
import type { NodeId } from '../../project/node';
import type { Analysis } from '../analysis';
import { closureOf, type Closure } from './closure';
import { keyOf, sourcesOf, type ColumnName } from './lineage';

/** Something that a change can affect, and what is affected in turn. */
interface Effect {
  readonly kind: 'column' | 'model' | 'rows' | 'exposure' | 'group';
  readonly name: string;
  readonly next: Effect[];
}

interface NodeEffects {
  /** The node is affected in some way. */
  readonly model: Effect;
  /** Which rows it has is affected, and so which rows its children have. */
  readonly rows: Effect;
  /** Leads to `model` of the node and of all its descendants. */
  readonly family: Effect;
  readonly columns: Map<string, Effect>;
}

/** The blast radius of some nodes and their columns. Making one reads all their descendants. */
export class BlastRadius {
  private readonly nodes = new Map<NodeId, NodeEffects>();
  private readonly closures: Readonly<Record<Exclude<Effect['kind'], 'group'>, Closure<Effect>>>;

  constructor(
    private readonly analysis: Analysis,
    roots: readonly NodeId[],
  ) {
    for (const id of roots) this.effectsOf(id);
    for (const [id, { rows, family }] of this.nodes) {
      for (const child of analysis.graph.children(id).map((each) => this.effectsOf(each))) {
        rows.next.push(child.rows);
        family.next.push(child.family);
      }
    }
    for (const id of this.nodes.keys()) this.linkToParents(id);
    for (const { name, dependsOn } of analysis.project.exposures()) {
      const exposure: Effect = { kind: 'exposure', name, next: [] };
      for (const id of dependsOn) this.nodes.get(id)?.model.next.push(exposure);
    }
    const counting = (kind: Effect['kind']) =>
      closureOf<Effect>(
        ({ next }) => next,
        (effect) => effect.kind === kind,
      );
    this.closures = {
      column: counting('column'),
      model: counting('model'),
      rows: counting('rows'),
      exposure: counting('exposure'),
    };
  }

  ofModel(id: NodeId): Reach {
    return this.ofModels([id]);
  }

  /** What lies downstream of any of these, apart from themselves. */
  ofModels(ids: readonly NodeId[]): Reach {
    const all = ids.map((id) => this.effectsOf(id));
    const columns = all.flatMap((each) => [...each.columns.values()]);
    const families = all.map(({ family }) => family);
    return this.reachOf([...families, ...columns], columns.length, ids.length);
  }

  ofColumn(name: ColumnName): Reach {
    const effect = this.column(name);
    return this.reachOf(effect ? [effect] : [], 1);
  }

  private reachOf(next: Effect[], ownColumns: number, ownModels = 1): Reach {
    const start: Effect = { kind: 'group', name: '', next };
    const { column, model, rows, exposure } = this.closures;
    return {
      columns: Math.max(0, column.count(start) - ownColumns),
      models: Math.max(0, model.count(start) - ownModels),
      rowModels: rows.count(start),
      exposures: exposure
        .members(start)
        .map(({ name }) => name)
        .sort(),
    };
  }

  private effectsOf(name: NodeId): NodeEffects {
    const known = this.nodes.get(name);
    if (known) return known;
    const model: Effect = { kind: 'model', name, next: [] };
    const effects: NodeEffects = {
      model,
      rows: { kind: 'rows', name, next: [model] },
      family: { kind: 'group', name, next: [model] },
      columns: new Map(),
    };
    this.nodes.set(name, effects);
    return effects;
  }

  private linkToParents(node: NodeId): void {
    const { analysis } = this;
    for (const { name } of analysis.summary(node)?.columns ?? [])
      this.column({ node, relation: node, column: name });
    const { rows } = this.effectsOf(node);
    for (const edge of analysis.digest(node).edges) {
      for (const column of new Set([...edge.joinedOn, ...edge.shapesRows]))
        this.column({ node: edge.node, relation: edge.relation, column })?.next.push(rows);
    }
  }

  /** Also adds the columns that it is made from, since a star's are listed nowhere. */
  private column(start: ColumnName): Effect | undefined {
    const added: (readonly [ColumnName, Effect])[] = [];
    const find = (name: ColumnName): Effect | undefined => {
      const owner = name.node === undefined ? undefined : this.nodes.get(name.node);
      const key = keyOf(name);
      const known = owner?.columns.get(key);
      if (known || !owner) return known;
      const effect: Effect = { kind: 'column', name: key, next: [owner.model] };
      owner.columns.set(key, effect);
      added.push([name, effect]);
      return effect;
    };
    const found = find(start);
    for (const [name, effect] of added)
      for (const source of sourcesOf(this.analysis, name)) find(source)?.next.push(effect);
    return found;
  }
}
