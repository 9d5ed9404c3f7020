import { asString, bindArguments, fromJs, unknownIn } from '../../jinja/convert';
import { concat } from '../../jinja/print';
import { JinjaObject, NativeFunction, Unknown, UnknownItems, type Value } from '../../jinja/values';
import type { Dialect } from '../../sql/dialects';
import type { NodeId } from '../node';
import type { KnownColumns } from '../rendering';
import { Column, columnClass } from './column';
import type { MacroNamespace } from './namespace';
import { constant, Module, pure, requireString } from './objects';
import type { References } from './references';
import { PARTS, partsIn, type Path, pathWith, policyWith, Relation } from './relation';
import type { Run } from './run';

/** dbt's `adapter`, answered from the project in place of a warehouse. */
export class Adapter extends JinjaObject {
  readonly typeName = 'Adapter';
  /** Whether the run asked about its own table. If not, both branches are the same. */
  askedAboutSelf = false;
  private readonly members = new Map<string, Value | undefined>();

  constructor(
    private readonly run: Run,
    private readonly namespace: MacroNamespace,
    private readonly references: References,
  ) {
    super();
  }

  override attribute(name: string): Value | undefined {
    const member = this.members.get(name) ?? this.member(name);
    this.members.set(name, member);
    return member;
  }

  private member(name: string): Value | undefined {
    const { scope } = this.run;
    switch (name) {
      case 'dispatch':
        return pure(name, ['macro_name', 'macro_namespace', 'packages'], ([macro, namespace]) =>
          this.namespace.dispatch(
            requireString(macro, 'The name in adapter.dispatch()'),
            asString(namespace),
            this.run.traits(),
          ),
        );
      case 'type':
        return constant(name, this.run.traits().type);
      case 'quote':
        return new NativeFunction(name, ({ traced }) => {
          const [identifier = ''] = bindArguments(name, traced, ['identifier']);
          const { quote } = scope.engine().dialect;
          return identifier instanceof Unknown ? identifier : concat([quote, identifier, quote]);
        });
      case 'quote_as_configured':
        return pure(name, ['identifier', 'quote_key'], ([identifier = '', key]) => {
          const quoted = PARTS.some((part) => part === key && this.quoting()[part]);
          const quote = quoted ? scope.engine().dialect.quote : '';
          return concat([quote, identifier, quote]);
        });
      case 'get_relation':
        return new NativeFunction(name, (call) => this.existing(bindArguments(name, call, PARTS)));
      case 'get_columns_in_relation':
        return pure(name, ['relation'], ([relation]) => this.columnsOf(relation));
      case 'Relation':
        return this.relationClass();
      case 'Column':
        return columnClass(this.run.traits(), scope.engine().dialect.quote);
      case 'config':
        return new Module('adapter.config', {
          quoting: () => fromJs(this.quoting()),
          project_name: () => scope.projectName(),
        });
      default:
        if (name.startsWith('_')) return undefined;
        if (ACTIONS.test(name)) return constant(name, '');
        return new Unknown(`adapter.${name} needs a warehouse`);
    }
  }

  /**
   * The node's own table is absent on the full branch and present on the incremental one. What the
   * node refers to is taken to exist, since it could not be built otherwise.
   */
  private existing(parts: readonly (Value | undefined)[]): Value {
    const { branch, node } = this.run;
    if (!branch) return null;
    const unknown = unknownIn(parts[2] ?? null);
    if (unknown) return unknown;
    const path = pathWith(NOWHERE, parts);
    const known = this.references.at(path);
    if (known?.node === undefined) {
      return new Unknown(`whether ${path.identifier ?? 'a relation'} exists needs a warehouse`);
    }
    if (known.node === node.id) {
      this.askedAboutSelf = true;
      if (branch === 'full') return null;
    }
    if (known.type === 'cte') return null;
    const type = this.run.materializationOf(known.node) === 'view' ? 'view' : 'table';
    return new Relation({ ...known, type }, this.references.written);
  }

  private columnsOf(relation: Value | undefined): Value {
    const { scope, branch, node } = this.run;
    if (!branch) return [];
    const { written } = this.references;
    const id =
      relation instanceof Relation
        ? (relation.fields.node ?? this.references.at(relation.fields.path)?.node)
        : written.named(asString(relation) ?? '');
    // The analysis of this node is waiting for this render, so it cannot be asked.
    const known = id === undefined || id === node.id ? undefined : this.knownColumns(id);
    const { dialect } = scope.engine();
    const columns: Value[] = (known?.columns ?? []).map(
      ({ name, dataType }) => new Column(asStored(name, dialect), dataType, dialect.quote),
    );
    if (known?.complete) return columns;
    const label =
      (id === undefined ? undefined : scope.node(id)?.label) ??
      (relation instanceof Relation ? relation.fields.path.identifier : asString(relation));
    const reason = `the columns of ${label ?? 'a relation'} need a warehouse`;
    return [...columns, new UnknownItems(reason)];
  }

  private knownColumns(id: NodeId): KnownColumns | undefined {
    const own = this.run.scope.columnsOf(id);
    const seed = own?.complete ? undefined : this.run.seedBehind(id);
    return seed === undefined ? own : this.run.scope.columnsOf(seed);
  }

  private relationClass(): Module {
    const create = new NativeFunction('create', ({ args, kwargs }) => {
      const parts = PARTS.map((part, index) => args[index] ?? kwargs.get(part));
      const relation = this.references.create(pathWith(NOWHERE, parts));
      const { quoting, included } = relation.fields;
      return (
        unknownIn(parts[2] ?? null) ??
        relation.with({
          type: asString(args[3] ?? kwargs.get('type')) ?? null,
          quoting: policyWith(quoting, partsIn(kwargs.get('quote_policy'))),
          included: policyWith(included, partsIn(kwargs.get('include_policy'))),
        })
      );
    });
    return new Module('api.Relation', { create: () => create });
  }

  private quoting() {
    return this.references.create(NOWHERE).fields.quoting;
  }
}

const NOWHERE: Path = { database: null, schema: null, identifier: null };

/** Methods that are called for their effect on the warehouse, and write no SQL. */
const ACTIONS = /^(create|drop|rename|truncate|expand|cache|commit)(_|$)/;

/** Macros quote these names, so they need the warehouse's case. Mixed case is taken as meant. */
function asStored(name: string, { folding }: Dialect): string {
  if (folding === 'upper' && /^[a-z_][a-z\d_$]*$/.test(name)) return name.toUpperCase();
  if (folding === 'lower' && /^[A-Z_][A-Z\d_$]*$/.test(name)) return name.toLowerCase();
  return name;
}
