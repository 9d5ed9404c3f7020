import type { NodeId } from '../node';
import { isAt, PARTS, type Path, type RelationFields, type RelationWriter } from './relation';

/** The relations of one render: which node each name that it wrote stands for. */
export class WrittenRelations implements RelationWriter {
  private readonly written = new Map<string, NodeId>();
  private readonly dismantled = new Set<RelationFields>();
  private readonly seen: RelationFields[] = [];

  constructor(private readonly quote: string) {}

  /** Remembers the result of a `ref`, a `source` or `this`. */
  add(relation: RelationFields): void {
    this.seen.push(relation);
    // dbt injects an ephemeral parent whether or not its name is written.
    if (relation.type === 'cte') this.write(relation);
  }

  /** The node, among those that this render has named, that is built at a path. */
  at(path: Path): RelationFields | undefined {
    return this.seen.find((each) => isAt(each.path, path));
  }

  /** The node of a relation that has been turned into text. */
  named(text: string): NodeId | undefined {
    return this.written.get(this.plain(text.trim()));
  }

  write(relation: RelationFields): string {
    const node = relation.node ?? this.at(relation.path)?.node;
    const parts = PARTS.filter((part) => relation.included[part] && relation.path[part]);
    const names = parts.map((part) => relation.path[part] ?? '');
    if (node !== undefined && parts.includes('identifier')) this.claim(names, node);
    return parts
      .map((part, index) => {
        const name = names[index] ?? '';
        return relation.quoting[part] ? this.quote + name + this.quote : name;
      })
      .join('.');
  }

  noteParts(relation: RelationFields): void {
    this.dismantled.add(relation);
  }

  /** Adds the names that were put together by hand, as in `{{ this.schema }}.{{ this.name }}`. */
  in(text: string): ReadonlyMap<string, NodeId> {
    const plain = this.dismantled.size > 0 ? this.plain(text) : '';
    for (const { path, node } of this.dismantled) {
      const short = `${path.schema ?? ''}.${path.identifier ?? ''}`.toLowerCase();
      if (node === undefined || !plain.includes(short)) continue;
      for (const key of [short, `${path.database ?? ''}.${short}`.toLowerCase()]) {
        if (!this.written.has(key) && standsAlone(key, plain)) this.written.set(key, node);
      }
    }
    return this.written;
  }

  /** Two nodes can share a name, if only through placeholders. The later one gets a suffix. */
  private claim(names: string[], node: NodeId): void {
    const identifier = names.at(-1) ?? '';
    for (let copy = 2; ; copy++) {
      const key = this.plain(names.join('.'));
      if ((this.written.get(key) ?? node) === node) {
        this.written.set(key, node);
        return;
      }
      names[names.length - 1] = identifier.replace(/["`]?$/, (end) => `__${copy}${end}`);
    }
  }

  private plain(text: string): string {
    return text.replaceAll(this.quote, '').toLowerCase();
  }
}

function standsAlone(name: string, text: string): boolean {
  const joins = (character = ' ') => /[\w.]/.test(character);
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1)) {
    if (!joins(text[at - 1]) && !joins(text[at + name.length])) return true;
  }
  return false;
}
