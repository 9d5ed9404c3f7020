import { asString, fromJs, unknownInArguments } from '../../jinja/convert';
import { JinjaError } from '../../jinja/errors';
import type { Macro } from '../../jinja/macro';
import { toStr } from '../../jinja/print';
import { type Call, JinjaObject, type Value } from '../../jinja/values';
import type { NodeId } from '../node';
import type { Reference } from '../rendering';
import { isAbsent, requireString } from './objects';
import { EVERY_PART, isAt, partsIn, policyWith, Relation } from './relation';
import type { Path, Policy, RelationFields } from './relation';
import { parentsOf, type Run } from './run';
import { defaultLocation } from './target';
import { WrittenRelations } from './written-relations';

export const EPHEMERAL_PREFIX = '__dbt__cte__';

export interface Resolved {
  readonly reference: Reference;
  readonly node: NodeId | undefined;
}

/** `ref`, `source` and `this` for one run. */
export class References {
  readonly written: WrittenRelations;
  /** Every `ref` and `source` so far, in order. */
  readonly resolved: Resolved[] = [];
  /** Whether a call had an unknown name, or was in a branch that may not run. */
  isUncertain = false;
  private quoting: Policy | undefined;

  constructor(private readonly run: Run) {
    this.written = new WrittenRelations(run.scope.engine().dialect.quote);
  }

  builtIn(kind: Reference['kind']): ReferenceFunction {
    return new ReferenceFunction(this, (call) => {
      const unknown = unknownInArguments(call);
      this.isUncertain ||= unknown !== undefined || call.runtime.speculative;
      return unknown ?? this.resolve(kind === 'ref' ? refOf(call) : sourceOf(call));
    });
  }

  /** Whatever a project's own `ref` or `source` makes of a relation, it still means that node. */
  overriddenBy(macro: Macro): ReferenceFunction {
    return new ReferenceFunction(this, ({ runtime, traced }) => {
      const before = this.resolved.length;
      const result = runtime.invoke(macro, traced.args, traced.kwargs);
      const nodes = new Set(this.resolved.slice(before).map(({ node }) => node));
      if (!(result instanceof Relation) || nodes.size !== 1) return result;
      const relation = result.with({ node: result.fields.node ?? [...nodes][0] });
      this.written.add(relation.fields);
      return relation;
    });
  }

  self(): Relation {
    const { node, branch } = this.run;
    const relation = branch
      ? this.create(this.run.pathOf(node.id), node.id)
      : this.placeholder(node.name);
    this.written.add(relation.fields);
    return relation;
  }

  /** The relation at a path, if it is the node's own or one that the node refers to. */
  at(path: Path): RelationFields | undefined {
    const named = this.written.at(path);
    if (named) return named;
    const { run } = this;
    for (const id of [run.node.id, ...parentsOf(run, run.node)]) {
      if (!isAt(run.pathOf(id), path)) continue;
      const kind = run.scope.node(id)?.kind === 'source' ? 'source' : 'ref';
      return this.relationOf(id, kind).fields;
    }
    return undefined;
  }

  /** A relation under the project's quoting. */
  create(path: Path, node?: NodeId): Relation {
    const { scope } = this.run;
    const quoting = (this.quoting ??= policyWith(
      this.adapterQuoting(),
      partsIn(fromJs(scope.quoting())),
    ));
    return new Relation({ path, quoting, included: EVERY_PART, type: null, node }, this.written);
  }

  private resolve(reference: Reference): Relation {
    const { scope, branch } = this.run;
    const node = branch && scope.resolve(reference, this.run.node.packageName);
    this.resolved.push({ reference, node });
    if (node === undefined) {
      const schema = reference.kind === 'source' ? reference.sourceName : undefined;
      return this.placeholder(reference.name, schema);
    }
    const relation = this.relationOf(node, reference.kind);
    this.written.add(relation.fields);
    return relation;
  }

  private relationOf(node: NodeId, kind: Reference['kind']): Relation {
    const path = this.run.pathOf(node);
    const relation = this.create(path, node);
    if (kind === 'source') {
      // A source does not inherit the project's quoting.
      const own = partsIn(fromJs(this.run.scope.config(node).quoting ?? null));
      return relation.with({ quoting: policyWith(this.adapterQuoting(), own) });
    }
    if (this.run.materializationOf(node) !== 'ephemeral') return relation;
    const identifier = EPHEMERAL_PREFIX + (path.identifier ?? '');
    return relation.with({
      path: { database: null, schema: null, identifier },
      quoting: { database: false, schema: false, identifier: false },
      type: 'cte',
    });
  }

  private placeholder(identifier: string, schema?: string): Relation {
    const { scope } = this.run;
    const location = defaultLocation(scope.target(), scope.projectName());
    return this.create({ ...location, schema: schema ?? location.schema, identifier });
  }

  private adapterQuoting(): Policy {
    const quoted = this.run.traits().quotesByDefault;
    return { database: quoted, schema: quoted, identifier: quoted };
  }
}

/** `ref` or `source`, dbt's or a project's. */
export class ReferenceFunction extends JinjaObject {
  readonly typeName = 'function';
  /** What its last call resolved. */
  latest: Resolved | undefined;

  constructor(
    private readonly references: References,
    private readonly body: (call: Call) => Value,
  ) {
    super();
  }

  override call(call: Call): Value {
    const before = this.references.resolved.length;
    this.latest = undefined;
    const result = this.body(call);
    const made = this.references.resolved.slice(before);
    const node = result instanceof Relation ? result.fields.node : undefined;
    this.latest = made.find((each) => each.node === node) ?? made[0];
    return result;
  }
}

function refOf({ args, kwargs }: Call): Reference {
  if (args.length < 1 || args.length > 2) {
    throw new JinjaError(`ref() takes one or two names, not ${args.length}`);
  }
  const name = requireString(args.at(-1), 'The name in ref()');
  const packageName = args.length === 2 ? asString(args[0]) : undefined;
  const version = [kwargs.get('version'), kwargs.get('v')].find((each) => !isAbsent(each));
  return {
    kind: 'ref',
    name,
    ...(packageName !== undefined && { packageName }),
    ...(version !== undefined && { version: toStr(version) }),
  };
}

function sourceOf({ args, kwargs }: Call): Reference {
  const [sourceName = kwargs.get('source_name'), name = kwargs.get('table_name')] = args;
  if (args.length > 2 || name === undefined) {
    throw new JinjaError("source() takes a source's name and a table's name");
  }
  return {
    kind: 'source',
    sourceName: requireString(sourceName, "The source's name in source()"),
    name: requireString(name, "The table's name in source()"),
  };
}
