import type { Node } from '../../project/node';
import { relativePath, resolvePath } from '../../project/paths';
import type { Analysis } from '../analysis';
import { commitsIn, type Commit } from './commits';
import { Episodes, type Episode } from './episodes';
import { Replay } from './replay';
import { Repository } from './repository';

export interface BacktestOptions {
  /** `REF` or `FROM..TO`. */
  readonly range: string;
  readonly maxCommits: number;
  readonly select?: string | undefined;
  readonly progress?: (done: number, total: number) => void;
}

export interface Backtest {
  readonly commits: readonly Commit[];
  /** Why there may be older commits that were not replayed. */
  readonly cutBy: 'limit' | 'shallow' | undefined;
  /** The commits whose `dbt_project.yml` could not be read. They were passed over. */
  readonly skipped: readonly Commit[];
  readonly episodes: readonly Episode[];
}

/** Runs today's rules, under today's settings, on each commit that touched the project. */
export function backtest(present: Analysis, options: BacktestOptions): Backtest {
  const { range, maxCommits, select, progress } = options;
  const { root } = present.project;
  const { repository, folder } = Repository.around(root);
  const folders = present.project
    .folders()
    .map((it) => resolvePath(folder, relativePath(root, it)));
  const listed = commitsIn(repository, range, folders, maxCommits + 1);
  const commits = listed.slice(-maxCommits);
  const [first] = commits;
  const isEdge = first?.parent === undefined && repository.isShallow();
  const replay = new Replay(present, repository, folder, first?.parent ?? first?.id ?? 'HEAD');
  const { analysis } = replay;
  const episodes = new Episodes(analysis);
  const isReadable = () => analysis.project.fatalFault() === undefined;
  if ((first?.parent !== undefined || isEdge) && isReadable())
    episodes.observe(selected(analysis, select), undefined);

  const skipped: Commit[] = [];
  let done = 0;
  for (const commit of replay.through(commits)) {
    if (isReadable()) episodes.observe(selected(analysis, select), commit);
    else skipped.push(commit);
    progress?.(++done, commits.length);
  }
  const cutBy = listed.length > commits.length ? 'limit' : isEdge ? 'shallow' : undefined;
  return { commits, cutBy, skipped, episodes: episodes.all() };
}

function selected(analysis: Analysis, select: string | undefined): Node[] {
  if (select === undefined) return analysis.checked();
  const picked = analysis.project.select(select);
  return 'nodes' in picked ? analysis.checked().filter(({ id }) => picked.nodes.has(id)) : [];
}
