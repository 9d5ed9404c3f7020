import { messageOf } from '../../../../shared/src/message-of';
import type { DjangoApp } from '../../migrations/frameworks/django';
import type { Migration } from '../../migrations/operation';
import { inRunningOrder } from '../../migrations/order';
import { readMigration, toolOf, unreadMigration, type Tool } from '../../migrations/read';
import { replay, type TableState } from '../../migrations/replay';
import type { Host } from '../../project/host';
import { ancestry, childPath, relativePath } from '../../project/paths';
import { BY_VALUE } from '../../project/steps';
import type { Found } from './search';

/** One folder of migrations, replayed. */
export interface History {
  readonly files: readonly {
    readonly file: string;
    readonly tool: Tool;
    readonly migration: Migration;
  }[];
  /** By name in lower case; several if schemas share a name. */
  readonly tables: ReadonlyMap<string, readonly TableState[]>;
}

/** Makes the step that reads a folder's history. An edited migration is read again alone. */
export function createHistories(host: Host, found: () => Found): (folder: string) => History {
  const filesIn = host.memo(
    (folder: string) => found().histories.find((each) => each.folder === folder)?.files ?? [],
    BY_VALUE,
  );
  const tool = host.memo((file: string) => {
    const read = host.read(file);
    return (
      read && (toolOf(file, read.text ?? '') ?? (read.fault === undefined ? undefined : 'Other'))
    );
  });
  const read = (file: string, app?: DjangoApp): Migration => {
    const { text = '', fault } = host.read(file) ?? {};
    if (fault !== undefined) return unreadMigration('', fault);
    try {
      return readMigration(tool(file) ?? 'Other', text, app);
    } catch (error) {
      return unreadMigration(text, `internal error: ${messageOf(error)}`);
    }
  };
  const alone = host.memo((file: string) => read(file));

  return host.memo((folder: string): History => {
    const all = filesIn(folder);
    const isSqitch = host.read(childPath(folder, 'sqitch.plan')) !== undefined;
    const plans = isSqitch
      ? [childPath(folder, 'sqitch.plan')]
      : all.filter((file) => /(master|changelog)[^/]*\.(xml|ya?ml|json)$/i.test(file));
    const migrations = all.flatMap((file) => {
      const [kind, path] = [tool(file), relativePath(folder, file)];
      const isDeployed = !isSqitch || path.startsWith('deploy/');
      return kind && isDeployed
        ? [{ file, path, tool: kind, text: host.read(file)?.text ?? '' }]
        : [];
    });
    let app: DjangoApp | undefined;
    const plan = plans.map((file) => host.read(file)?.text ?? '').join('\n');
    const files = inRunningOrder(migrations, plan).map(({ file, tool: kind }) => {
      if (kind !== 'Django') return { file, tool: kind, migration: alone(file) };
      app ??= { label: appLabel(folder, host), models: new Map() };
      return { file, tool: kind, migration: read(file, app) };
    });
    const tables = new Map<string, TableState[]>();
    for (const state of replay(files)) {
      const name = state.table.name.toLowerCase();
      tables.set(name, [...(tables.get(name) ?? []), state]);
    }
    return { files, tables };
  });
}

function appLabel(migrations: string, host: Host): string {
  const app = ancestry(migrations)[1] ?? migrations;
  const config = host.read(childPath(app, 'apps.py'))?.text ?? '';
  return /^\s+label\s*=\s*["'](\w+)["']/m.exec(config)?.[1] ?? app.slice(app.lastIndexOf('/') + 1);
}
