import type { Fault, Node } from '../../project/node';
import type { Analysis } from '../../workspace/analysis';
import { hasSql } from '../../workspace/model';
import { shortHash } from '../../workspace/short-hash';
import { plainSql, type Sql } from '../sql';
import { checksOf, type Check } from './checks';
import type { ScriptFile } from './folder';
import { relationsOf } from './relations';
import { loadsIn, loadStatements } from './run-results';
import { recordingStatements } from './statements';
import { isEphemeral, subjectsOf } from './subjects';
import { creations, metaOf } from './tables';

export interface ScriptOptions {
  readonly schema?: string | undefined;
  /** Leaves creating the tables to a script of its own. */
  readonly separateSetup?: boolean | undefined;
  readonly runResults?: { readonly file: string; readonly text: string } | undefined;
}

export interface ModelScript extends ScriptFile {
  readonly node: Node;
  readonly relation: string;
  /** `relation` has no schema, so the session's is taken. */
  readonly isBare: boolean;
  readonly checks: readonly Check[];
}

export interface Scripts {
  readonly models: readonly ModelScript[];
  readonly setup?: ScriptFile | undefined;
  readonly loads?: (ScriptFile & { readonly count: number }) | undefined;
  readonly skipped: readonly { readonly node: Node; readonly reason: SkipReason }[];
  /** With any of these, nothing is to be written. */
  readonly faults: readonly Fault[];
  /** Checks that a script lacks. */
  readonly omissions: readonly Fault[];
  /** Whether a file still has a purpose, though this selection may not write it. */
  readonly isCurrent: (file: string) => boolean;
}

export type SkipReason = 'ephemeral' | 'unknown_name';

const SETUP_FILE = '_grainline_setup.sql';
const LOADS_FILE = '_grainline_loads.sql';

/** The scripts for some of `subjectsOf` the project. */
export function scriptsOf(
  analysis: Analysis,
  nodes: readonly Node[],
  { schema, separateSetup, runResults }: ScriptOptions = {},
): Scripts {
  const { project } = analysis;
  const meta = metaOf(project.engine().dialect, schema);
  const textOf = (statements: readonly Sql[]) =>
    statements.map((each) => `\n${plainSql(each, meta.dialect, ({ name }) => name)};\n`).join('');
  const setup = textOf(creations(meta));
  const preamble = separateSetup ? '' : setup;
  const files = fileNames(subjectsOf(project).filter((node) => !isEphemeral(project, node)));
  const relationOf = relationsOf(
    analysis,
    nodes.filter(({ id }) => files.has(id)),
    { orBare: true },
  );

  const models: ModelScript[] = [];
  const skipped: Scripts['skipped'][number][] = [];
  const [faults, omissions]: [Fault[], Fault[]] = [[], []];
  for (const node of nodes) {
    const file = files.get(node.id);
    const relation = file === undefined ? undefined : relationOf(node);
    if (file === undefined || !relation) {
      skipped.push({ node, reason: file === undefined ? 'ephemeral' : 'unknown_name' });
      continue;
    }
    const { checks, ...found } = checksOf(analysis, node);
    faults.push(...found.faults);
    omissions.push(...unread(analysis, node), ...found.omissions);
    const text = preamble + textOf(recordingStatements(meta, node, relation, checks));
    models.push({
      node,
      file,
      text,
      relation: relation.name,
      isBare: relation.isBare === true,
      checks,
    });
  }

  const byId = new Map(models.map((model) => [model.node.id, model]));
  const loads = runResults && loadsIn(runResults.file, runResults.text, (id) => byId.get(id));
  const current = new Set([...files.values(), LOADS_FILE, ...(separateSetup ? [SETUP_FILE] : [])]);
  // The scripts that were not selected may still rely on it.
  if (models.length < files.size) current.add(SETUP_FILE);
  return {
    models,
    setup: separateSetup ? { file: SETUP_FILE, text: setup } : undefined,
    loads: loads && {
      file: LOADS_FILE,
      text: preamble + textOf(loadStatements(meta, loads)),
      count: loads.length,
    },
    skipped,
    faults,
    omissions,
    isCurrent: (file) => current.has(file),
  };
}

function unread(analysis: Analysis, node: Node): Fault[] {
  const digest = hasSql(node) ? analysis.digest(node.id) : undefined;
  if (digest?.status !== 'unread' || !digest.gap) return [];
  const { span, reason } = digest.gap;
  return [{ file: node.file, span, message: `only declared checks are written: ${reason}` }];
}

/** With a hash and the extension, it stays under the 255 bytes that file systems allow. */
const MAX_STEM_LENGTH = 200;

/** Names that are safe, and distinct, on a file system that ignores letter case too. */
function fileNames(nodes: readonly Node[]): Map<string, string> {
  const stemOf = ({ label }: Node) =>
    label.replace(/^[.-]|[^\w.-]/g, '_').slice(0, MAX_STEM_LENGTH);
  const uses = new Map([SETUP_FILE, LOADS_FILE].map((file) => [file, 1]));
  const keyOf = (node: Node) => `${stemOf(node).toLowerCase()}.sql`;
  for (const node of nodes) uses.set(keyOf(node), (uses.get(keyOf(node)) ?? 0) + 1);
  return new Map(
    nodes.map((node) => {
      const isPlain = uses.get(keyOf(node)) === 1 && stemOf(node) === node.label;
      return [node.id, `${stemOf(node)}${isPlain ? '' : `-${shortHash(node.id)}`}.sql`];
    }),
  );
}
