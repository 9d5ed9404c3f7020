import type {
  ColumnPair,
  ColumnRecord,
  EdgeRecord,
  JudgedRecord,
  KeyRecord,
  ModelRecord,
  PageRecord,
} from '../data';

export interface Model extends ModelRecord {
  readonly keys: KeyRecord[];
  readonly columns: ColumnRecord[];
  readonly edges: EdgeRecord[];
  readonly judged: JudgedRecord[];
}

export interface Catalogue {
  readonly models: ReadonlyMap<string, Model>;
  childrenOf(model: string): readonly string[];
  idOf(name: ColumnPair): string;
  columnOf(name: ColumnPair): ColumnRecord | undefined;
  sourcesOf(name: ColumnPair): readonly ColumnPair[];
  readersOf(name: ColumnPair): readonly ColumnPair[];
}

/** Indexes the page's records, which are JSON, one a line. */
export function catalogueOf(text: string): Catalogue {
  const models = new Map<string, Model>();
  const columns = new Map<string, ColumnRecord>();
  const children = new Map<string, string[]>();
  const readers = new Map<string, ColumnPair[]>();
  const idOf = ([relation, column]: ColumnPair) => `${relation}\n${column.toLowerCase()}`;
  const names = new Map<string, ColumnPair>();

  function append<Item>(lists: Map<string, Item[]>, key: string, item: Item): void {
    const list = lists.get(key);
    if (list) list.push(item);
    else lists.set(key, [item]);
  }

  function sourcesOf(name: ColumnPair): readonly ColumnPair[] {
    const listed = columns.get(idOf(name));
    if (listed && listed.provenance !== 'unknown') return listed.from;
    return models.get(name[0])?.passesOn?.map((parent) => [parent, name[1]]) ?? [];
  }

  let model: Model | undefined;
  for (const line of text.trim().split('\n')) {
    const record = JSON.parse(line) as PageRecord;
    if ('model' in record) {
      model = { ...record, keys: [], columns: [], edges: [], judged: [] };
      models.set(record.model, model);
      for (const parent of record.parents) append(children, parent, record.model);
    } else if ('grain' in record) model?.keys.push(record);
    else if ('parent' in record) model?.edges.push(record);
    else if ('judged' in record) model?.judged.push(record);
    else if (model) {
      const name = [model.model, record.column] as const;
      model.columns.push(record);
      columns.set(idOf(name), record);
      names.set(idOf(name), name);
    }
  }
  // The loop also visits the columns that it finds, which only a star passes on.
  for (const name of names.values()) {
    for (const source of sourcesOf(name)) {
      append(readers, idOf(source), name);
      if (!names.has(idOf(source))) names.set(idOf(source), source);
    }
  }

  return {
    models,
    idOf,
    sourcesOf,
    childrenOf: (name) => children.get(name) ?? [],
    columnOf: (name) => columns.get(idOf(name)),
    readersOf: (name) => readers.get(idOf(name)) ?? [],
  };
}
