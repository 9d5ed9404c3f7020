import fs from 'node:fs';
import path from 'node:path';
import { parseEnv } from 'node:util';
import { decode } from '../text/decode';
import { JudgeError } from './error';

/** Where questions go, and with which key. */
export interface Provider {
  readonly name: 'TypeSafe' | 'OpenRouter' | 'local server' | 'other server';
  readonly baseUrl: string;
  /** What chose the address, where it is not the provider's own. */
  readonly from: string | undefined;
  readonly key: Key | undefined;
  /** Why no call can be made. */
  readonly obstacle: string | undefined;
  /** What is set and has no effect. */
  readonly notes: readonly string[];
}

export interface Key {
  /** A function, so that printing or serialising a provider never shows it. */
  readonly reveal: () => string;
  readonly from: string;
  readonly isOpenRouter: boolean;
}

/** From the editor's secret storage and user settings. The environment wins over both. */
export interface EditorSecrets {
  readonly key?: string | undefined;
  readonly baseUrl?: string | undefined;
}

export type Environment = Readonly<Record<string, string | undefined>>;

const BASES = { TypeSafe: 'https://api.typesafe.ai', OpenRouter: 'https://openrouter.ai/api' };
const BASE_URL = 'TYPESAFE_BASE_URL';
const OPENROUTER_KEY = 'OPENROUTER_API_KEY';
const KEY_NAMES = ['TYPESAFE_API_KEY', OPENROUTER_KEY];
const OPENROUTER_PREFIX = 'sk-or-';

const NO_KEY =
  `no key. Set ${KEY_NAMES.join(' or ')} in the environment or in a .env file, ` +
  `or set ${BASE_URL} to a local server.`;

/** A project's files may hold a key, but never say where one goes: anyone can commit a file. */
export function providerFor(root: string, env: Environment, editor: EditorSecrets = {}): Provider {
  const files = dotEnvsAbove(root);
  const own = keyIn(env, 'the environment') ?? keyOf(editor.key, "the editor's secret storage");
  const keyFile = own ? undefined : files.find(({ values, name }) => keyIn(values, name));
  const key = own ?? (keyFile && keyIn(keyFile.values, keyFile.name));
  const unusable =
    key && /[^!-~]/.test(key.reveal())
      ? `the key (${key.from}) holds a space or another character that no key has.`
      : undefined;

  const stated = env[BASE_URL]?.trim() ? BASE_URL : "the editor's user settings";
  const address = (stated === BASE_URL ? env[BASE_URL] : editor.baseUrl)?.trim();
  if (address) return serverAt(address, stated, key, unusable);

  const name = key?.isOpenRouter ? 'OpenRouter' : 'TypeSafe';
  const ignored = ({ name: file }: DotEnv) =>
    `${BASE_URL} in ${file} is ignored: it is read only from the environment or user settings.`;
  const redirecting = files.filter(({ values }) => values[BASE_URL]?.trim());
  // That key is for another server, and its owner does not expect the project to go to this one.
  const misdirected = keyFile && redirecting.includes(keyFile) ? ignored(keyFile) : undefined;
  return {
    name,
    baseUrl: BASES[name],
    from: undefined,
    key,
    obstacle: key ? (misdirected ?? unusable) : [NO_KEY, ...redirecting.map(ignored)].join(' '),
    notes: key && !misdirected ? redirecting.map(ignored) : [],
  };
}

/** Where the SDK posts each question. */
export function endpointOf({ baseUrl }: Provider): string {
  return `${baseUrl}/v1/systemone`;
}

function serverAt(
  address: string,
  from: string,
  key: Key | undefined,
  unusable: string | undefined,
): Provider {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  // The address is not repeated, since it may be a key that was pasted in the wrong place.
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    throw new JudgeError(
      `the address in ${from} must be like http://localhost:11434, with no password or query.`,
    );
  }
  const baseUrl = url.origin + url.pathname.replace(/(\/v1(\/systemone)?)?\/*$/, '');
  const known = (['TypeSafe', 'OpenRouter'] as const).find((name) => BASES[name] === baseUrl);
  const isLocal = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname);
  const name = known ?? (isLocal ? 'local server' : 'other server');
  if (key && !isLocal && url.protocol === 'http:') {
    const note = `The key (${key.from}) is not sent, since ${baseUrl} is not encrypted.`;
    return { name, baseUrl, from, key: undefined, obstacle: undefined, notes: [note] };
  }
  return { name, baseUrl, from, key, obstacle: known && !key ? NO_KEY : unusable, notes: [] };
}

function keyIn(values: Environment, place: string): Key | undefined {
  return KEY_NAMES.map((name) =>
    keyOf(values[name], `${name} in ${place}`, name === OPENROUTER_KEY),
  ).find(Boolean);
}

function keyOf(given: string | undefined, from: string, isOpenRouter = false): Key | undefined {
  const value = given?.trim();
  if (!value) return undefined;
  return {
    reveal: () => value,
    from,
    isOpenRouter: isOpenRouter || value.startsWith(OPENROUTER_PREFIX),
  };
}

interface DotEnv {
  /** Relative to the project. */
  readonly name: string;
  readonly values: Environment;
}

/** Nearest first. Nothing of them enters `process.env`. */
function dotEnvsAbove(root: string, folder = path.resolve(root)): DotEnv[] {
  const file = path.join(folder, '.env');
  const parent = path.dirname(folder);
  const name = path.relative(root, file).replaceAll(path.sep, '/');
  const values = readDotEnv(file);
  return [
    ...(values ? [{ name, values }] : []),
    ...(parent === folder ? [] : dotEnvsAbove(root, parent)),
  ];
}

function readDotEnv(file: string): Environment | undefined {
  try {
    // `.env` is also a usual name for a Python environment's folder.
    if (!fs.statSync(file).isFile()) return undefined;
    // Node's parser lets a line with no `=`, or an indented comment, spoil the next name.
    const lines = decode(fs.readFileSync(file)).split(/\r\n?|\n/);
    return Object.fromEntries(lines.flatMap((line) => Object.entries(parseEnv(line.trim()))));
  } catch {
    // Most folders have none, and a parent's may belong to another user.
    return undefined;
  }
}
