import { isMap } from '../project/data';
import type { Data, DataMap, NodeId } from '../project/node';
import { childPath, relativePath } from '../project/paths';
import { BY_VALUE, KEY_SEPARATOR } from '../project/steps';
import { perAnalysis } from '../workspace/per-analysis';
import type { CheckContext } from './check';

/** A JSON file of dbt's that says something of each resource. */
export interface Artifact<Entry> {
  /** Why the file is of no use, and how to make one that is. */
  readonly lacks: (context: CheckContext) => string | undefined;
  readonly entry: (id: NodeId, context: CheckContext) => Entry | undefined;
  /** Why a resource that has no entry was not checked. */
  readonly omits: (context: CheckContext) => string;
}

export function defineArtifact<Entry>(
  name: string,
  advice: string,
  entriesOf: (json: DataMap) => ReadonlyMap<NodeId, Entry>,
): Artifact<Entry> {
  const contents = perAnalysis(({ host }, file: string): Contents<Entry> => {
    const read = host.read(file);
    if (!read) return { fault: 'does not exist' };
    if (read.text === undefined) return { fault: `is of no use: ${read.fault}` };
    const json = parsed(read.text);
    if (!json)
      return { fault: read.text.trim() === '' ? 'is empty' : 'is not a complete JSON object' };
    const entries = entriesOf(json);
    return entries.size > 0 ? { entries } : { fault: 'lists nothing' };
  });
  const entry = perAnalysis((analysis, key: string) => {
    const [file = '', id = ''] = key.split(KEY_SEPARATOR);
    return contents(analysis, file).entries?.get(id);
  }, BY_VALUE);
  const fileOf = ({ artifactsFolder }: CheckContext) => childPath(artifactsFolder, name);
  const shown = (context: CheckContext) => shownPath(fileOf(context), context);
  // Artifacts are not in git, so a baseline is given today's.
  const holder = ({ present, analysis }: CheckContext) => present ?? analysis;
  return {
    lacks(context) {
      const { fault } = contents(holder(context), fileOf(context));
      return fault && `${shown(context)} ${fault}. ${advice}`;
    },
    entry: (id, context) => entry(holder(context), fileOf(context) + KEY_SEPARATOR + id),
    omits: (context) => `it is not in ${shown(context)}`,
  };
}

/** A file as messages name it. */
export function shownPath(file: string, { analysis }: CheckContext): string {
  return `\`${relativePath(analysis.project.root, file)}\``;
}

interface Contents<Entry> {
  readonly entries?: ReadonlyMap<NodeId, Entry>;
  /** Follows the file's name. */
  readonly fault?: string;
}

function parsed(text: string): DataMap | undefined {
  try {
    const json = JSON.parse(text) as Data;
    return isMap(json) ? json : undefined;
  } catch {
    return undefined;
  }
}
