import { posix } from 'node:path';
import { asMap, asText, dig, isMap } from './data';
import type { FileText, Host } from './host';
import { manifestFrom, type Manifest, type StoredNode } from './manifest';
import type { Data, DataMap, Fault, NodeId, Properties } from './node';
import { childPath } from './paths';
import { BY_VALUE, single } from './steps';

/** `manifest.json` and the `catalog.json` beside it. Each is parsed when it is first needed. */
export interface Artifacts {
  manifest(): Manifest | undefined;
  /** All of it. It is large, so it is parsed again for the few who ask. */
  json(): DataMap | undefined;
  /** Why there is no manifest, for a project that has nothing else. */
  fault(): Fault | undefined;
  /** Taken from the start of the manifest. */
  adapter(): string | undefined;
  stored(id: NodeId): StoredNode | undefined;
  catalogColumns(id: NodeId): Properties['physicalColumns'];
}

const ADAPTER_FIELD = /"adapter_type"\s*:\s*"([\w-]+)"/;

export function createArtifacts(host: Host, manifestFile: () => string): Artifacts {
  const catalogFile = () => childPath(posix.dirname(manifestFile()), 'catalog.json');

  /** dbt writes artifacts in place, so one that makes no sense is most likely half written. */
  function lastGood<Value>(
    read: () => FileText | undefined,
    interpret: (text: string) => Value | undefined,
  ): () => Value | undefined {
    let last: Value | undefined;
    return single(host, () => {
      const file = read();
      last = file && ((file.text === undefined ? undefined : interpret(file.text)) ?? last);
      return last;
    });
  }

  const manifest = lastGood(
    () => host.read(manifestFile()),
    (text) => manifestFrom(parseJson(text)),
  );
  const catalog = lastGood(
    () => host.read(catalogFile()),
    (text) => catalogFrom(parseJson(text)),
  );

  return {
    manifest,
    json: lastGood(
      () => host.read(manifestFile()),
      (text) => [parseJson(text)].find((json) => isMap(json.nodes)),
    ),
    fault() {
      if (manifest()) return undefined;
      const file = manifestFile();
      const read = host.read(file);
      const cause = read ? 'This is not a complete dbt manifest.' : 'The manifest does not exist.';
      return { file, message: read?.fault ?? cause };
    },
    adapter: lastGood(
      () => host.readStart(manifestFile()),
      (text) => ADAPTER_FIELD.exec(text)?.[1],
    ),
    stored: host.memo((id: NodeId) => manifest()?.nodes.get(id), BY_VALUE),
    catalogColumns: host.memo((id: NodeId) => catalog()?.get(id), BY_VALUE),
  };
}

function parseJson(text: string): DataMap {
  try {
    return asMap(JSON.parse(text) as Data);
  } catch {
    return {};
  }
}

function catalogFrom(json: DataMap): Map<NodeId, Properties['physicalColumns']> | undefined {
  if (!isMap(json.nodes) && !isMap(json.sources)) return undefined;
  const tables = Object.entries({ ...asMap(json.nodes), ...asMap(json.sources) });
  return new Map(
    tables.map(([id, table]) => {
      const columns = Object.entries(asMap(dig(table, 'columns')))
        .sort(([, one], [, other]) => Number(dig(one, 'index')) - Number(dig(other, 'index')))
        .map(([key, it]) => ({
          name: asText(dig(it, 'name')) ?? key,
          dataType: asText(dig(it, 'type')),
        }));
      // BigQuery lists each field of a struct as a column too.
      const names = new Set(columns.map(({ name }) => name));
      const top = columns.filter(({ name }) => {
        const dot = name.indexOf('.');
        return dot < 0 || !names.has(name.slice(0, dot));
      });
      return [id, top.length > 0 ? top : undefined];
    }),
  );
}
