import { truth } from '../../jinja/compare';
import { asString, bindArguments, fromJs, unknownIn } from '../../jinja/convert';
import { toStr } from '../../jinja/print';
import { Dict, JinjaObject, NativeFunction, Unknown, type Value } from '../../jinja/values';
import type { NodeId } from '../node';
import { constant, isAbsent, pure } from './objects';

export const PARTS = ['database', 'schema', 'identifier'] as const;
export type Part = (typeof PARTS)[number];
export type Path = Readonly<Record<Part, string | null>>;
export type Policy = Readonly<Record<Part, boolean>>;

export const EVERY_PART: Policy = { database: true, schema: true, identifier: true };

export interface RelationFields {
  readonly path: Path;
  readonly quoting: Policy;
  readonly included: Policy;
  /** `table`, `view`, `cte` and so on. */
  readonly type: string | null;
  readonly node?: NodeId | undefined;
}

/** Learns which relations a render writes. */
export interface RelationWriter {
  write(relation: RelationFields): string;
  /** The template took the name apart, and may put it together again by hand. */
  noteParts(relation: RelationFields): void;
}

/** dbt's `Relation`. It remembers its node through the methods that copy it. */
export class Relation extends JinjaObject {
  readonly typeName = 'Relation';

  constructor(
    readonly fields: RelationFields,
    private readonly writer: RelationWriter,
  ) {
    super();
  }

  override get isMapping(): boolean {
    return true;
  }

  with(changes: Partial<RelationFields>): Relation {
    return new Relation({ ...this.fields, ...changes }, this.writer);
  }

  override attribute(name: string): Value | undefined {
    const { path, type, quoting, included } = this.fields;
    switch (name) {
      case 'database':
      case 'project':
        return path.database;
      case 'schema':
      case 'dataset':
        return path.schema;
      case 'identifier':
      case 'name':
      case 'table':
        this.writer.noteParts(this.fields);
        return path.identifier;
      case 'type':
        return type;
      case 'is_table':
      case 'is_view':
      case 'is_cte':
      case 'is_materialized_view':
      case 'is_dynamic_table':
        return name === `is_${type ?? ''}`;
      case 'path':
        return fromJs(path);
      case 'quote_policy':
        return fromJs(quoting);
      case 'include_policy':
        return fromJs(included);
      case 'metadata':
        return fromJs({ type: 'Relation' });
      default:
        return this.method(name);
    }
  }

  override print(): string {
    return this.writer.write(this.fields);
  }

  override repr(): string {
    return `<Relation ${this.print()}>`;
  }

  override hash(): string {
    const { path, included } = this.fields;
    return JSON.stringify(PARTS.map((part) => included[part] && path[part]));
  }

  override equals(other: Value): boolean {
    return other instanceof Relation && other.hash() === this.hash();
  }

  private method(name: string): Value | undefined {
    const { path, quoting, included } = this.fields;
    switch (name) {
      case 'render':
        return new NativeFunction(name, () => this.print());
      case 'get':
        return pure(name, ['key', 'default'], ([key, fallback = null]) => {
          return this.attribute(asString(key) ?? '') ?? fallback;
        });
      case 'include':
        return pure(name, PARTS, (args) => this.with({ included: policyWith(included, args) }));
      case 'quote':
        return pure(name, PARTS, (args) => this.with({ quoting: policyWith(quoting, args) }));
      case 'replace_path':
        return new NativeFunction(name, (call) => this.moved(bindArguments(name, call, PARTS)));
      case 'incorporate':
        return new NativeFunction(name, ({ kwargs }) => this.incorporating(kwargs));
      case 'without_identifier':
        return constant(name, this.moved([undefined, undefined, null]));
      case 'matches':
        return pure(name, PARTS, (args) =>
          PARTS.every((part, index) => {
            const wanted = asString(args[index]);
            return wanted === undefined || wanted.toLowerCase() === path[part]?.toLowerCase();
          }),
        );
      case 'information_schema':
        return pure(name, ['view_name'], ([view]) =>
          this.with({
            path: { ...path, schema: 'INFORMATION_SCHEMA', identifier: asString(view) ?? null },
            quoting: { ...quoting, schema: false, identifier: false },
            node: undefined,
          }),
        );
      default:
        return undefined;
    }
  }

  /** Another database or schema holds a copy of the node; another identifier is another table. */
  private moved(parts: readonly (Value | undefined)[]): Relation | Unknown {
    const identifier = unknownIn(parts[2] ?? null);
    if (identifier) return identifier;
    const path = pathWith(this.fields.path, parts);
    const same = path.identifier === this.fields.path.identifier;
    return this.with({ path, node: same ? this.fields.node : undefined });
  }

  private incorporating(changes: ReadonlyMap<string, Value>): Value {
    const moved = this.moved(partsIn(changes.get('path')));
    if (moved instanceof Unknown) return moved;
    return moved.with({
      type: asString(changes.get('type')) ?? this.fields.type,
      quoting: policyWith(this.fields.quoting, partsIn(changes.get('quote_policy'))),
      included: policyWith(this.fields.included, partsIn(changes.get('include_policy'))),
    });
  }
}

/** Whether a path is the one asked for, in any case. The question may leave out the database. */
export function isAt(path: Path, asked: Path): boolean {
  return PARTS.every(
    (part) =>
      path[part]?.toLowerCase() === asked[part]?.toLowerCase() ||
      (part === 'database' && asked.database === null),
  );
}

/** An unknown part gets a placeholder, since a hole would cost the whole relation. */
export function pathWith(path: Path, parts: readonly (Value | undefined)[]): Path {
  const changed = { ...path };
  PARTS.forEach((part, index) => {
    const value = parts[index];
    if (value === undefined) return;
    changed[part] = isAbsent(value) ? null : unknownIn(value) ? `unknown_${part}` : toStr(value);
  });
  return changed;
}

export function policyWith(policy: Policy, parts: readonly (Value | undefined)[]): Policy {
  const changed = { ...policy };
  PARTS.forEach((part, index) => {
    const value = parts[index];
    if (!isAbsent(value)) changed[part] = truth(value) !== false;
  });
  return changed;
}

export function partsIn(dict: Value | undefined): (Value | undefined)[] {
  return dict instanceof Dict ? PARTS.map((part) => dict.get(part)) : [];
}
