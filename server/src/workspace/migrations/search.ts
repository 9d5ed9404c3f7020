import ignore, { type Ignore } from 'ignore';
import { runsBackwards } from '../../migrations/order';
import { isVirtualenv, isWorthSearching } from '../../project/discover';
import type { FolderEntry, Host } from '../../project/host';
import { layoutOf, PROJECT_FILE, projectFile } from '../../project/layout';
import { ancestry, childPath, isWithin, relativePath } from '../../project/paths';
import { earlyEvaluator } from '../../project/values';
import { readYaml } from '../../project/yaml-data';

/** The files around a dbt project that may matter, found by their names alone. */
export interface Found {
  readonly histories: readonly HistoryFiles[];
  /** SQL that is neither dbt's nor a migration. */
  readonly scripts: readonly string[];
  readonly configs: readonly string[];
  /** Whether the search stopped before it had seen every folder. */
  readonly truncated: boolean;
}

/** The migrations of one database, or of one Django app. */
export interface HistoryFiles {
  readonly folder: string;
  readonly files: readonly string[];
}

/** Listing this many takes about a tenth of a second. The search is by breadth, so depth goes first. */
export const MAX_FOLDERS = 5000;
/** Beyond this many, the JSON and YAML files of a repository are data, not configuration. */
export const MAX_CONFIGS = 2000;
/** Room for Java's `services/x/src/main/resources/db/migration`, and for packages above it. */
const MAX_DEPTH = 12;
const MIGRATIONS =
  /^((db|sql|schema|database)[-_]?)?(migrations?|migrate|changelogs?)$|[-_]migrations$|^(alembic|flyway|liquibase|evolutions|drizzle|post_migrate)$/i;
/** Other people's code, build output, and migrations that no real database runs. */
const SKIPPED =
  /^(vendor|third_party|bower_components|dist|build|out|coverage|logs|tmp|venv|tests?|__tests__|spec|testdata|(__)?fixtures(__)?|examples?)$/;
const ENGINES = /^(postgres(ql)?|pg|mysql|mariadb|sqlite3?|mssql|sqlserver|oracle|h2|clickhouse)$/i;
const CODE = /\.(sql|[cm]?[jt]s|rb|py|php|xml|ya?ml|json|cs|exs|go)$/i;
const NO_MIGRATION = /\.(d|test|spec)\.[cm]?[jt]s$|^__init__\.py$|snapshot\.json$/;
const VERSIONED_SQL = /^V\d[\d._]*__.*\.sql$|^\d.*\.up\.sql$/;
const CONFIG = /\.(json|properties|ya?ml)$/i;
const NO_CONFIG =
  /^(package(-lock)?|tsconfig.*|composer|pnpm-lock|manifest|catalog|run_results)\.\w+$/;

interface Visit {
  readonly folder: string;
  readonly depth: number;
  readonly history: string | undefined;
  readonly ignores: readonly { readonly folder: string; readonly rules: Ignore }[];
}

export function search(root: string, host: Host): Found {
  const top = repositoryAround(root, host) ?? root;
  const histories = new Map<string, string[]>();
  const [scripts, configs] = [[] as string[], [] as string[]];
  const dbtFolders = new Set<string>();
  const queue: Visit[] = [{ folder: top, depth: 0, history: undefined, ignores: [] }];
  for (const [index, visit] of queue.entries()) {
    if (index === MAX_FOLDERS) break;
    const { folder, depth } = visit;
    const entries = host.list(folder);
    if (depth > 0 && isVirtualenv(entries)) continue;
    const has = (file: string) => entries.some(({ name }) => name === file);
    if (has(PROJECT_FILE)) {
      const layout = layoutOf(folder, readYaml(projectFile(folder), host).data, earlyEvaluator());
      for (const each of [...layout.resources, layout.install, layout.target]) dbtFolders.add(each);
    }
    const rules = has('.gitignore') ? host.read(childPath(folder, '.gitignore'))?.text : undefined;
    const ignores = rules
      ? [...visit.ignores, { folder, rules: ignore().add(rules) }]
      : visit.ignores;
    const isIgnored = (path: string, end = '') =>
      ignores.some((each) =>
        each.rules.ignores(path.slice(childPath(each.folder, '').length) + end),
      );
    const history = visit.history ?? (holdsMigrations(entries) ? folder : undefined);

    for (const entry of entries) {
      const { name } = entry;
      const path = childPath(folder, name);
      if (entry.kind === 'folder') {
        const leadsToProject = isWithin(path, root);
        const isSkipped = () =>
          !isWorthSearching(entry) ||
          SKIPPED.test(name) ||
          dbtFolders.has(path) ||
          isIgnored(path, '/');
        if (depth >= MAX_DEPTH || (!leadsToProject && isSkipped())) continue;
        const inner = leadsToProject ? undefined : historyOf(path, name, history);
        queue.push({ folder: path, depth: depth + 1, history: inner, ignores });
      } else if (name.startsWith('.') || !(CODE.test(name) || CONFIG.test(name))) continue;
      else if (history !== undefined) {
        if (
          NO_MIGRATION.test(name) ||
          runsBackwards(relativePath(history, path)) ||
          isIgnored(path)
        )
          continue;
        const files = histories.get(history) ?? [];
        histories.set(history, files);
        files.push(path);
      } else if (/\.sql$/i.test(name) && !isIgnored(path)) scripts.push(path);
      else if (CONFIG.test(name) && !NO_CONFIG.test(name) && !isIgnored(path)) configs.push(path);
    }
  }
  return {
    histories: [...histories].map(([folder, files]) => ({ folder, files })),
    scripts,
    configs,
    truncated: queue.length > MAX_FOLDERS,
  };
}

function repositoryAround(root: string, host: Host): string | undefined {
  // In a worktree or a submodule, `.git` is a file.
  return ancestry(root).find((folder) =>
    ['.git/HEAD', '.git', '.hg/requires'].some((mark) => host.readStart(childPath(folder, mark))),
  );
}

function holdsMigrations(entries: readonly FolderEntry[]): boolean {
  return entries.some(({ name }) => name === 'sqitch.plan' || VERSIONED_SQL.test(name));
}

function historyOf(path: string, name: string, outer: string | undefined): string | undefined {
  // Rails runs both folders against one database.
  if (name === 'post_migrate') return path.replace(/post_migrate$/, 'migrate');
  if (outer === undefined) return MIGRATIONS.test(name) ? path : undefined;
  return ENGINES.test(name) || name === 'migrations' ? path : outer;
}
