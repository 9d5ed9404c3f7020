import { asList, asMap, asText, below, dig } from '../../project/data';
import type { DataMap, NodeId, YamlPath } from '../../project/node';
import { readYaml } from '../../project/yaml-data';
import { RESERVED } from '../../sql/keywords';
import { tokenize } from '../../sql/tokenize';
import type { Place } from '../../text/span';
import type { Analysis } from '../analysis';

/** A column that a source's YAML names. */
export interface YamlName {
  readonly column: string;
  readonly at: YamlPath;
  /** What names it, to open a message. */
  readonly by: string;
  readonly dataType?: string | undefined;
}

/** A model that reads a source, or a model that hands its columns on through a star. */
export interface ModelName {
  readonly node: NodeId;
  readonly column: string;
  readonly at: Place;
}

/** Where dbt's files name a source and its columns. */
export class DbtNames {
  private readonly yaml: (file: string) => DataMap;
  private readonly mentions: (id: NodeId) => readonly Mention[];

  constructor(private readonly analysis: Analysis) {
    this.yaml = analysis.host.memo((file: string) => readYaml(file, analysis.host).data);
    this.mentions = analysis.host.memo((id: NodeId) => mentionsIn(analysis, id));
  }

  /** The source's entry. `up` gives that of its group. */
  entry(id: NodeId, up = false): { readonly data: DataMap; readonly at: YamlPath } | undefined {
    const own = this.analysis.project.properties(id).at;
    const at = own && up ? { ...own, path: own.path.slice(0, -2) } : own;
    return at && { data: asMap(dig(this.yaml(at.file), ...at.path)), at };
  }

  inYaml(id: NodeId, label: string): YamlName[] {
    const { columns, assertions } = this.analysis.project.properties(id);
    const entry = this.entry(id);
    const by = `A test of source ${label} reads`;
    const listed = columns.map(({ name, at, dataType }) => ({
      column: name,
      at: below(at, 'name'),
      by: `Source ${label} lists`,
      dataType,
    }));
    const asserted = assertions.flatMap((each) => {
      const names = 'columns' in each ? each.columns : 'column' in each ? [each.column] : [];
      return [...names, ...this.namesIn(each.where)].map((column) => ({ column, at: each.at, by }));
    });
    const tested = ['tests', 'data_tests'].flatMap((key) =>
      asList(entry?.data[key]).flatMap((test, index) => {
        const [body] = Object.values(asMap(test));
        const given = { ...asMap(body), ...asMap(dig(body, 'arguments')) };
        const names = this.namesIn(asText(given.column_name ?? given.expression ?? given.field));
        return entry
          ? names.map((column) => ({ column, at: below(entry.at, key, index), by }))
          : [];
      }),
    );
    const all = [...listed, ...asserted, ...tested];
    const once = all.filter(
      ({ column }, index) =>
        all.findIndex((each) => each.column.toLowerCase() === column.toLowerCase()) === index,
    );
    return [...once, ...this.loadedAt(id, label)];
  }

  /** The first place in each model that names each column. */
  inModels(source: NodeId): ModelName[] {
    const { graph } = this.analysis;
    const names: ModelName[] = [];
    const carriers = new Map<NodeId, (column: string) => boolean>([[source, () => true]]);
    for (const [parent, carries] of carriers) {
      for (const node of graph.children(parent)) {
        const own = this.mentions(node).flatMap(({ parent: of, column, at }) =>
          of === parent && column !== undefined && carries(column) ? [{ node, column, at }] : [],
        );
        names.push(...own);
        const summary = this.analysis.digest(node).summary;
        if (carriers.has(node) || !summary?.passesOn.some((each) => each.node === parent)) continue;
        // With two stars, a column that no one lists may be either's.
        if (summary.passesOn.length > 1) continue;
        carriers.set(node, (column) => {
          const listed = summary.columns.find(({ name }) => name.toLowerCase() === column);
          const from = listed?.lineage.sources ?? [];
          const isOwn =
            listed?.lineage.change !== undefined ||
            from.some((each) => each.node !== parent || each.column.toLowerCase() !== column);
          return carries(column) && !isOwn && !own.some((each) => each.column === column);
        });
      }
    }
    return names;
  }

  /** Where each model names the source itself. */
  readers(source: NodeId): Omit<ModelName, 'column'>[] {
    return this.analysis.graph.children(source).flatMap((node) => {
      const found = this.mentions(node).find(
        ({ parent, column }) => parent === source && column === undefined,
      );
      const at = found?.at ?? this.analysis.placeOf(node);
      return at ? [{ node, at }] : [];
    });
  }

  private loadedAt(id: NodeId, label: string): YamlName[] {
    const holders = [this.entry(id), this.entry(id, true)].flatMap((entry) =>
      entry ? [{ data: asMap(entry.data.config), at: below(entry.at, 'config') }, entry] : [],
    );
    const isOff = holders.find(({ data }) => data.freshness !== undefined)?.data.freshness === null;
    const holder = holders.find(({ data }) => data.loaded_at_field !== undefined);
    if (!holder || isOff) return [];
    const [at, by] = [
      below(holder.at, 'loaded_at_field'),
      `The freshness check of source ${label} reads`,
    ];
    return this.namesIn(asText(holder.data.loaded_at_field)).map((column) => ({ column, at, by }));
  }

  /** The names in a SQL expression, apart from those of functions and types. */
  private namesIn(expression = ''): string[] {
    if (expression.includes('{')) return [];
    const tokens = tokenize(expression, this.analysis.project.engine().dialect);
    const names = tokens.filter(
      ({ kind, key }, index) =>
        (kind === 'word' || kind === 'quoted') &&
        !RESERVED.has(key) &&
        tokens[index + 1]?.key !== '(' &&
        !['::', 'as', ':', '.'].includes(tokens[index - 1]?.key ?? ''),
    );
    return [...new Set(names.map(({ text }) => text))];
  }
}

interface Mention {
  readonly parent: NodeId;
  /** In lower case. Undefined where the parent itself is named. */
  readonly column: string | undefined;
  readonly at: Place;
}

function mentionsIn(analysis: Analysis, id: NodeId): Mention[] {
  const file = analysis.project.node(id)?.file;
  const found = new Map<string, Mention>();
  for (const { plan, facts, rendered, relations } of analysis.model(id)?.branches ?? []) {
    const live = new Set(relations);
    for (const mention of plan.mentions.toSorted((a, b) => a.span.start - b.span.start)) {
      const note = (parent: NodeId | undefined, column?: string) => {
        const key = `${parent ?? ''}\n${column ?? ''}`;
        if (parent === undefined || file === undefined || found.has(key)) return;
        found.set(key, { parent, column, at: { file, ...rendered.map.toSource(mention.span) } });
      };
      if (mention.kind === 'relation') {
        if (mention.relation.kind === 'scan') note(mention.relation.node);
      } else if (live.has(mention.relation)) {
        const name = mention.column.name.toLowerCase();
        const lineage = facts.at(mention.relation).columns.get(mention.column)?.lineage;
        for (const { node, column } of lineage?.sources ?? []) {
          if (column.toLowerCase() === name && !lineage?.change) note(node, name);
        }
      }
    }
  }
  return [...found.values()];
}
