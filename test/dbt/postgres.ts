import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import os from 'node:os';
import path from 'node:path';

export interface Postgres {
  readonly port: number;
  /** Runs statements as the superuser, and gives the last one's result as CSV. */
  readonly psql: (sql: string, database?: string) => string;
  readonly stop: () => Promise<void>;
}

/** A cluster of its own in a temporary folder, on a free port of the loopback interface. */
export async function startPostgres(): Promise<Postgres> {
  const bin = binFolder();
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'grainline-postgres-'));
  // PostgreSQL refuses to run as root.
  const id = (flag: string) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  const user = process.getuid?.() === 0 ? { uid: id('-u'), gid: id('-g') } : undefined;
  if (user) fs.chownSync(folder, user.uid, user.gid);
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !name.startsWith('PG')),
  );
  const options = { ...user, cwd: folder, env };
  const setUp = ['-D', folder, '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-locale', '-N'];
  execFileSync(path.join(bin, 'initdb'), setUp, { ...options, stdio: 'pipe' });

  const port = await freePort();
  const server = spawn(
    path.join(bin, 'postgres'),
    ['-D', folder, '-h', '127.0.0.1', '-p', String(port), '-k', '', '-F'],
    { ...options, stdio: ['ignore', 'ignore', fs.openSync(path.join(folder, 'log'), 'w')] },
  );
  const exited = once(server, 'exit');
  const quit = () => server.kill('SIGQUIT');
  process.once('exit', quit);
  const address = ['-h', '127.0.0.1', '-p', String(port), '-U', 'postgres'];
  const log = () => fs.readFileSync(path.join(folder, 'log'), 'utf8');
  while (!log().includes('ready to accept connections')) {
    if (server.exitCode !== null) throw new Error(`PostgreSQL did not start\n${log()}`);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  return {
    port,
    psql: (input, database = 'postgres') =>
      execFileSync(
        path.join(bin, 'psql'),
        [...address, '-d', database, '-X', '-q', '--csv', '-v', 'ON_ERROR_STOP=1'],
        { input, env: { ...env, PGCLIENTENCODING: 'UTF8' }, encoding: 'utf8', stdio: 'pipe' },
      ),
    async stop() {
      process.off('exit', quit);
      quit();
      await exited;
      fs.rmSync(folder, { recursive: true, force: true });
    },
  };
}

function binFolder(): string {
  if (process.env.GRAINLINE_POSTGRES) return process.env.GRAINLINE_POSTGRES;
  const debian = '/usr/lib/postgresql';
  const found = (fs.existsSync(debian) ? fs.readdirSync(debian) : [])
    .map((version) => path.join(debian, version, 'bin'))
    .findLast((folder) => fs.existsSync(path.join(folder, 'initdb')));
  if (!found)
    throw new Error('Install PostgreSQL, or set GRAINLINE_POSTGRES to the folder of initdb.');
  return found;
}

async function freePort(): Promise<number> {
  const listener = net.createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address() as net.AddressInfo;
  await new Promise((resolve) => listener.close(resolve));
  return port;
}
