import {
  entryNaming,
  mentionsIncludeList,
  readConnector,
  type Connector,
} from '../../migrations/debezium';
import type { Included } from '../../migrations/debezium';
import { wordsIn, type TableName, type Unread } from '../../migrations/operation';
import { readScript } from '../../migrations/sql/reader';
import type { Host } from '../../project/host';
import type { Place } from '../../text/span';
import type { History } from './histories';
import { breakOf, isDamaged, statesOf, type Break } from './losses';

/** One file outside dbt that reads the application's tables. */
export interface OutsideReader {
  readonly file: string;
  readonly hits: readonly { readonly broken: Break; readonly at: Place; readonly reader: string }[];
  readonly unread: readonly Unread[];
}

const START = { start: 0, end: 0 };

export class OutsideReaders {
  private readonly words: (file: string) => ReadonlySet<string>;
  private readonly scripts: (file: string) => ReturnType<typeof readScript>;
  private readonly connectors: (file: string) => Connector | undefined;

  constructor(private readonly host: Host) {
    this.words = host.memo((file: string) => wordsIn(host.read(file)?.text ?? ''));
    this.scripts = host.memo((file: string) => readScript(host.read(file)?.text ?? ''));
    this.connectors = host.memo((file: string) => {
      // Most JSON and YAML is something else, and some of it is large.
      const start = host.isOpen?.(file) ? host.read(file) : host.readStart(file);
      if (!mentionsIncludeList(start?.text ?? '')) return undefined;
      const { text = '', fault } = host.read(file) ?? {};
      if (fault !== undefined) return { entries: [], unread: [{ span: START, reason: fault }] };
      return readConnector(text, file.endsWith('.properties') ? 'properties' : 'yaml');
    });
  }

  /** A script is parsed only if it has the name of a table that migrations damaged. */
  script(file: string, histories: readonly History[]): OutsideReader {
    const damaged = damagedIn(histories);
    const fault = damaged.length > 0 ? this.host.read(file)?.fault : undefined;
    if (fault !== undefined) return { file, hits: [], unread: [{ span: START, reason: fault }] };
    if (!damaged.some(({ table }) => this.words(file).has(table.name.toLowerCase())))
      return { file, hits: [], unread: [] };
    const { named, unread } = this.scripts(file);
    const hits = named.flatMap(({ table, column, span }) => {
      const broken = breakOf(statesOf(histories, table), column);
      return broken ? [{ broken, at: { file, ...span }, reader: 'This SQL names' }] : [];
    });
    return { file, hits: firstOfEach(hits), unread };
  }

  /** Undefined if the file has no include list. */
  connector(file: string, histories: readonly History[]): OutsideReader | undefined {
    const connector = this.connectors(file);
    if (!connector) return undefined;
    const hits = damagedIn(histories).flatMap(({ table, gone, losses }) =>
      (gone ? [undefined] : [...losses.keys()]).flatMap((column) => {
        const broken = breakOf(statesOf(histories, table), column);
        if (!broken) return [];
        const entry =
          entryNaming(connector, table, column) ?? (gone && anyColumnOf(connector, table));
        // To list both names is how a rename is rolled out safely.
        const { loss } = broken;
        const isReady =
          loss.kind === 'renamed' &&
          (column === undefined
            ? entryNaming(connector, { ...table, name: loss.to })
            : entryNaming(connector, table, loss.to));
        if (!entry || isReady) return [];
        return [
          { broken, at: { file, ...entry.span }, reader: 'This Debezium include list names' },
        ];
      }),
    );
    return { file, hits: firstOfEach(hits), unread: connector.unread };
  }
}

function anyColumnOf(connector: Connector, table: TableName): Included | undefined {
  const words = new Set(connector.entries.flatMap((entry) => [...entry.words]));
  return [...words].map((word) => entryNaming(connector, table, word)).find(Boolean);
}

function damagedIn(histories: readonly History[]) {
  return histories.flatMap(({ tables }) => [...tables.values()].flat().filter(isDamaged));
}

function firstOfEach(hits: OutsideReader['hits']): OutsideReader['hits'] {
  return hits.filter(
    ({ broken }, index) => hits.findIndex((each) => each.broken.loss === broken.loss) === index,
  );
}
