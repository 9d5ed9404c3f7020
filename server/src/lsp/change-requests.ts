import type { Connection } from 'vscode-languageserver';
import type { GitRef } from '../../../shared/src/contract-changes';
import { STARTS_GIT } from '../../../shared/src/trust';
import { Repository } from '../workspace/history/repository';
import type { OpenProject } from '../workspace/workspace';
import { sentenceOf } from './change-board';
import { answer } from './requests';
import type { Session } from './session';
import { fileOf } from './uris';

/** Answers the requests that list contract changes, and that choose what they are against. */
export function registerChanges(connection: Connection, session: () => Session): void {
  const projectAt = (root: string) => session().projectAt(root);
  const rebase = (root: string, choose: (project: OpenProject) => void) => {
    const project = projectAt(root);
    choose(project);
    session().changes.clear(project);
    session().recheck();
    return null;
  };
  const withGit = <Result>(work: () => Result): Result => {
    session().trust.require(STARTS_GIT);
    try {
      return work();
    } catch (cause) {
      throw new Error(sentenceOf(cause), { cause });
    }
  };

  answer(connection, 'changes', () => {
    const { workspace, changes } = session();
    return { projects: workspace.projects().map((project) => changes.listed(project)) };
  });
  answer(connection, 'acceptSnapshot', ({ project }) =>
    rebase(project, ({ yardstick }) => yardstick.accept()),
  );
  answer(connection, 'compareWith', ({ project, ref }) =>
    rebase(project, ({ yardstick }) =>
      ref === undefined ? yardstick.choose(undefined) : withGit(() => yardstick.choose(ref)),
    ),
  );
  answer(connection, 'refs', ({ project }) => withGit(() => refsOf(projectAt(project))));
  answer(connection, 'baselineText', ({ project, uri }) => {
    const [{ yardstick }, file] = [projectAt(project), fileOf(uri)];
    const read = () => (file === undefined ? null : (yardstick.textOf(file) ?? null));
    return yardstick.name === undefined ? read() : withGit(read);
  });
}

/** Enough for any that someone still remembers; an older one can be typed. */
const MAX_REFS = 1000;
const REF_KINDS = { heads: 'branch', remotes: 'remote', tags: 'tag' } as const;

function refsOf({ analysis }: OpenProject): GitRef[] {
  const { repository } = Repository.around(analysis.project.root);
  return Object.entries(REF_KINDS).flatMap(([folder, kind]) =>
    repository
      .bytes([
        'for-each-ref',
        '--sort=-creatordate',
        `--count=${MAX_REFS}`,
        '--format=%(refname:short)%00%(symref)%00%(subject)',
        `refs/${folder}`,
      ])
      .toString()
      .split('\n')
      .flatMap((line) => {
        const [name = '', standsFor, subject = ''] = line.split('\0');
        return standsFor === '' ? { name, kind, subject } : [];
      }),
  );
}
