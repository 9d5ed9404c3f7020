import type { NodeId } from '../../project/node';
import {
  latestResultsFile,
  parseLatestResults,
  type LatestResults,
} from '../../store/latest-results';
import type { Analysis } from '../analysis';
import type { FileHost } from '../files/disk-host';

/** The results that `grainline history` left on disk. The file is parsed again only when it changes. */
export function latestResultsOf({ host, project }: Analysis): ReadonlyMap<NodeId, LatestResults> {
  const read =
    readers.get(host) ?? host.memo((file: string) => parseLatestResults(host.saved(file)?.text));
  readers.set(host, read);
  return read(latestResultsFile(project.root));
}

const readers = new WeakMap<FileHost, (file: string) => ReadonlyMap<NodeId, LatestResults>>();
