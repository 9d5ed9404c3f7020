import { spawnSync } from 'node:child_process';
import { canonicalPath } from '../files/disk';

/** Why git could not answer. The message is fit to show. */
export class GitError extends Error {}

/** V8 cannot hold a much longer string. */
const MAX_OUTPUT_BYTES = 500 * 2 ** 20;
/** A hook sets these for its own checkout, and they would misdirect git in any other folder. */
const HOOK_VARIABLES = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE', 'GIT_PREFIX'];

/** Runs git in a checkout. No shell is involved. */
export class Repository {
  private constructor(readonly top: string) {}

  /** The checkout that holds a folder, and that folder as a path below its top. */
  static around(folder: string): { repository: Repository; folder: string } {
    const { status, stdout, stderr } = git(folder, [
      'rev-parse',
      '--show-toplevel',
      '--show-prefix',
    ]);
    if (status !== 0 && stderr.includes('not a git repository'))
      throw new GitError(`${folder} is not in a git repository.`);
    if (status !== 0) throw new GitError(`git cannot read ${folder}: ${complaint(stderr)}`);
    const [top = '', prefix = ''] = stdout.toString().split('\n');
    const repository = new Repository(canonicalPath(top));
    return { repository, folder: canonicalPath(`${top}/${prefix}`) };
  }

  /** The commit that a ref names. `main...` is where HEAD left `main`, and `a...b` where they part. */
  commit(name: string): string {
    const [, one, other] = /^(.+?)\.\.\.(.*)$/.exec(name) ?? [];
    if (one === undefined) return this.resolve(name);
    const second = other === undefined || other === '' ? 'HEAD' : other;
    const base = this.answer(['merge-base', this.resolve(one), this.resolve(second)]);
    if (base !== undefined) return base;
    const cause = this.isShallow() ? ` in this shallow clone. ${DEEPEN}` : '.';
    throw new GitError(`"${one}" and "${second}" have no commit in common${cause}`);
  }

  isShallow(): boolean {
    return this.answer(['rev-parse', '--is-shallow-repository']) === 'true';
  }

  /** The NUL-separated records that a command prints. */
  records(args: readonly string[], input?: string): string[] {
    return this.bytes(args, input).toString().split('\0').slice(0, -1);
  }

  bytes(args: readonly string[], input?: string): Buffer {
    const { status, stdout, stderr } = git(this.top, args, input);
    if (status !== 0) throw new GitError(`git ${args[0] ?? ''} failed: ${complaint(stderr)}`);
    return stdout;
  }

  /** At least the first `length` bytes of a blob. Git is stopped once it has given them. */
  startOf(blob: string, length: number): Buffer {
    return git(this.top, ['cat-file', 'blob', blob], undefined, length).stdout;
  }

  private resolve(ref: string): string {
    const commit = this.lookUp(ref);
    if (commit !== undefined) return commit;
    if (this.lookUp(`origin/${ref}`) !== undefined)
      throw new GitError(`git knows no ref "${ref}". Did you mean "origin/${ref}"?`);
    if (this.isShallow())
      throw new GitError(`git knows no ref "${ref}" in this shallow clone. ${DEEPEN}`);
    if (this.lookUp('HEAD') === undefined)
      throw new GitError(`git knows no ref "${ref}": this branch has no commit yet.`);
    throw new GitError(`git knows no ref "${ref}". Check the name, or run \`git fetch\`.`);
  }

  /** On standard input, a name cannot be taken for an option. */
  lookUp(ref: string): string | undefined {
    if (/\p{Cc}/u.test(ref)) return undefined;
    const reply = this.answer(['cat-file', '--batch-check'], `${ref}^{commit}\n`);
    return /^([\da-f]+) commit \d+$/.exec(reply ?? '')?.[1];
  }

  private answer(args: readonly string[], input?: string): string | undefined {
    const { status, stdout } = git(this.top, args, input);
    return status === 0 ? stdout.toString().trim() : undefined;
  }
}

export const DEEPEN =
  'Run `git fetch --unshallow origin "+refs/heads/*:refs/remotes/origin/*"`, or give actions/checkout `fetch-depth: 0`.';

function git(folder: string, args: readonly string[], input?: string, enough?: number) {
  const inherited = Object.entries(process.env).filter(([key]) => !HOOK_VARIABLES.includes(key));
  // A file system monitor is a program that the repository's own config names.
  const { error, status, stdout, stderr } = spawnSync(
    'git',
    ['-C', folder, '-c', 'core.fsmonitor=false', ...args],
    {
      input,
      maxBuffer: enough ?? MAX_OUTPUT_BYTES,
      windowsHide: true,
      env: {
        ...Object.fromEntries(inherited),
        LC_ALL: 'C',
        GIT_OPTIONAL_LOCKS: '0',
        GIT_TERMINAL_PROMPT: '0',
        GIT_LITERAL_PATHSPECS: '1',
      },
    },
  );
  const code = error && 'code' in error ? error.code : undefined;
  if (code === 'ENOENT') throw new GitError('git is needed to read history, and is not on PATH.');
  const expected = code === 'EPIPE' || (code === 'ENOBUFS' && enough !== undefined);
  if (error && !expected) throw new GitError(`git could not be run: ${error.message}`);
  return { status, stdout, stderr: stderr.toString() };
}

function complaint(stderr: string): string {
  return (stderr.trim().split('\n')[0] ?? '').replace(/^(?:fatal|error): /, '');
}
