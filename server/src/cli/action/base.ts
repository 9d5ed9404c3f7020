import { GitError, Repository } from '../../workspace/history/repository';
import { Refusal } from '../exit';
import type { WorkflowEvent } from './inputs';

/**
 * The commit that an event's changes start from; undefined for a repository's first commit.
 * actions/checkout fetches one commit unless told otherwise, so what is missing is fetched here.
 */
export function baseOf(event: WorkflowEvent, eventName: string, root: string): string | undefined {
  const { repository } = Repository.around(root);
  const head = repository.commit('HEAD');
  // A shallow clone hides a commit's parents from everything but its raw text.
  const [header = ''] = repository.bytes(['cat-file', 'commit', head]).toString().split('\n\n');
  const parents: string[] = header.match(/(?<=^parent )[\da-f]+$/gm) ?? [];
  const [first, second] = parents;
  const request = event.pull_request;
  if (request && first !== undefined && second === request.head.sha)
    return fetched(repository, first);
  if (request) {
    const isBase = head === request.base.sha || eventName === 'pull_request_target';
    if (isBase && head !== request.head.sha) {
      throw new Refusal(
        "the checkout is the base branch, so there is nothing to compare. Check out the pull request's head or merge commit.",
      );
    }
    if (repository.isShallow()) fetch(repository, ['--unshallow'], [request.base.sha, head]);
    return repository.commit(`${fetched(repository, request.base.sha)}...`);
  }
  const before = event.merge_group?.base_sha ?? event.before;
  try {
    if (before !== undefined && !/^0+$/.test(before)) return fetched(repository, before);
  } catch (error) {
    // After a forced push, the earlier commit may be gone.
    if (!(error instanceof Refusal)) throw error;
  }
  return first && fetched(repository, first);
}

function fetched(repository: Repository, commit: string): string {
  if (repository.lookUp(commit) === undefined)
    fetch(repository, repository.isShallow() ? ['--depth=1'] : [], [commit]);
  return commit;
}

function fetch(repository: Repository, depth: readonly string[], commits: readonly string[]): void {
  try {
    const quietly = ['--quiet', '--no-tags', '--no-recurse-submodules'];
    repository.bytes(['fetch', ...quietly, ...depth, 'origin', ...commits]);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    throw new Refusal(
      `the checkout lacks the base commit, and it could not be fetched (${error.message}). Give actions/checkout \`fetch-depth: 0\`.`,
    );
  }
}
