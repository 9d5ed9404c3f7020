import { spawn, type ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { WarehouseError } from './error';

export interface Invocation {
  readonly program: string;
  readonly args: readonly string[];
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  /** Ends the process. */
  readonly signal: AbortSignal;
  /** Gets each line of both outputs. */
  readonly onLine: (line: string) => void;
}

/** On an interrupt dbt cancels its query in the warehouse. That takes one more round trip. */
const GRACE_MS = 5000;
const IS_WINDOWS = process.platform === 'win32';

/** Runs a program with no shell, and gives its exit code. */
export function invoke({ program, args, cwd, env, signal, onLine }: Invocation): Promise<number> {
  return new Promise((resolve, reject) => {
    // In a group of its own, so that a wrapper script's dbt ends with it, and Ctrl-C arrives once.
    const child = spawn(program, args, {
      cwd,
      env,
      stdio: ['ignore', 'pipe', 'pipe'],
      detached: !IS_WINDOWS,
      windowsHide: true,
    });
    for (const input of [child.stdout, child.stderr]) createInterface({ input }).on('line', onLine);
    let grace: NodeJS.Timeout | undefined;
    const kill = () => {
      send(child, 'SIGKILL');
      // Something that it started elsewhere may hold the pipes open.
      child.stdout.destroy();
      child.stderr.destroy();
    };
    const interrupt = () => {
      send(child, 'SIGINT');
      grace = setTimeout(kill, GRACE_MS);
    };
    const release = () => {
      clearTimeout(grace);
      signal.removeEventListener('abort', interrupt);
      process.off('exit', kill);
    };
    signal.addEventListener('abort', interrupt, { once: true });
    process.once('exit', kill);
    child.once('error', (cause) => {
      release();
      reject(new WarehouseError(`${program} could not be started: ${cause.message}`, { cause }));
    });
    child.once('close', (code) => {
      release();
      resolve(code ?? 1);
    });
  });
}

/** The path of dbt: the one given, else `GRAINLINE_DBT`, else the first on the PATH. */
export function findDbt(given: string | undefined, env: NodeJS.ProcessEnv): string {
  const name = given ?? (env.GRAINLINE_DBT === '' ? undefined : env.GRAINLINE_DBT) ?? 'dbt';
  const isPath = path.basename(name) !== name;
  // A relative entry would find a program that came with the project.
  const folders = (env.PATH ?? env.Path ?? '')
    .split(path.delimiter)
    .filter((each) => path.isAbsolute(each));
  const found = (isPath ? [path.resolve(name)] : folders.map((folder) => path.join(folder, name)))
    .flatMap((file) => (IS_WINDOWS && !/\.exe$/i.test(file) ? `${file}.exe` : file))
    .find(isProgram);
  if (found !== undefined) return found;
  throw new WarehouseError(
    isPath
      ? `${name} is not a program that can be run. Give the path of dbt itself.`
      : `${name} is not on the PATH. Activate the environment that has it, or give its path with ` +
          '--dbt or GRAINLINE_DBT. With no dbt, --emit prints the SQL to run by hand.',
  );
}

function isProgram(file: string): boolean {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

function send(child: ChildProcess, signal: NodeJS.Signals): void {
  try {
    if (IS_WINDOWS || child.pid === undefined) child.kill(signal);
    else process.kill(-child.pid, signal);
  } catch {
    // It has ended already.
  }
}
