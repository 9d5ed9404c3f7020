import { asList, asMap, asText, below, dig, isMap } from './data';
import type { Data, DataMap, YamlPath } from './node';

/** One table of a data contract. */
export interface PromisedTable {
  /** Its physical name first. */
  readonly names: readonly string[];
  readonly at: YamlPath;
  /** The contract's own version. */
  readonly version: string | undefined;
  readonly columns: readonly { readonly name: string; readonly at: YamlPath }[];
}

/** A contract that is served only from these describes no table. */
const NOT_TABLES = ['api', 'kafka', 'kinesis', 'pubsub'];

/** Reads ODCS 3 and 2, and the older Data Contract Specification that shares the file's name. */
export function promisedTables(file: string, data: DataMap): PromisedTable[] {
  const status = asText(data.status ?? dig(data, 'info', 'status'))?.toLowerCase();
  const servers = isMap(data.servers) ? Object.values(data.servers) : asList(data.servers);
  const isStream = (server?: Data) => NOT_TABLES.includes(asText(dig(server, 'type')) ?? '');
  if (status === 'retired' || (servers.length > 0 && servers.every(isStream))) return [];
  const version = asText(data.version ?? dig(data, 'info', 'version'));
  const top = { data, at: { file, path: [] } };
  return [
    ...listed(top, 'schema', 'name').map((it) => ({ ...it, of: listed(it, 'properties', 'name') })),
    ...listed(top, 'dataset', 'table').map((it) => ({
      ...it,
      of: listed(it, 'columns', 'column'),
    })),
    ...keyed(top, 'models').map((it) => ({ ...it, of: keyed(it, 'fields') })),
  ].map(({ names, nameAt, of }) => ({
    // A physical name may be qualified by its database and schema.
    names: names.map((name) => name.slice(name.lastIndexOf('.') + 1)),
    at: nameAt,
    version,
    columns: of.map(({ names: [name], nameAt: at }) => ({ name, at })),
  }));
}

interface Holder {
  readonly data: DataMap;
  readonly at: YamlPath;
}

interface Element extends Holder {
  readonly names: readonly [string, ...string[]];
  readonly nameAt: YamlPath;
}

function listed(holder: Holder, key: string, nameKey: string): Element[] {
  return asList(holder.data[key]).flatMap((item, index): Element[] => {
    const [data, at] = [asMap(item), below(holder.at, key, index)];
    const [physical, name] = [asText(data.physicalName), asText(data[nameKey])];
    if (name === undefined) return [];
    return physical === undefined
      ? [{ data, at, names: [name], nameAt: below(at, nameKey) }]
      : [{ data, at, names: [physical, name], nameAt: below(at, 'physicalName') }];
  });
}

function keyed(holder: Holder, key: string): Element[] {
  return Object.entries(asMap(holder.data[key])).map(([name, item]) => {
    const at = below(holder.at, key, name);
    return { data: asMap(item), at, names: [name], nameAt: at };
  });
}
