import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { limitsFrom } from '../../server/src/judge/limits';
import { providerFor, type EditorSecrets } from '../../server/src/judge/provider';
import { folderWith, type Files } from '../cli/run';

const TYPESAFE = 'https://api.typesafe.ai';
const OPENROUTER = 'https://openrouter.ai/api';
const LOCAL = 'http://localhost:11434';

/** Only resolves the address: nothing here makes a call. */
function resolved(env: Files, files: Files = {}, editor?: EditorSecrets) {
  const root = `${folderWith({ 'shop/dbt_project.yml': '', ...files })}/shop`;
  const provider = providerFor(root, env, editor);
  return { ...provider, key: provider.key?.reveal(), keyFrom: provider.key?.from };
}

test('the key comes from the environment, then the editor, then the nearest .env', () => {
  const parent = { '.env': 'TYPESAFE_API_KEY=parent' };
  const both = { ...parent, 'shop/.env': 'OPENROUTER_API_KEY=near' };
  const editor = { key: 'editor' };
  expect(resolved({ OPENROUTER_API_KEY: 'env' }, both, editor)).toMatchObject({
    key: 'env',
    keyFrom: 'OPENROUTER_API_KEY in the environment',
  });
  expect(resolved({ TYPESAFE_API_KEY: ' ' }, both, editor).key).toBe('editor');
  expect(resolved({}, both).key).toBe('near');
  expect(resolved({}, { ...parent, 'shop/.env': 'OTHER=1' })).toMatchObject({
    key: 'parent',
    keyFrom: 'TYPESAFE_API_KEY in ../.env',
  });
  expect(resolved({}, { ...parent, 'shop/.env/pyvenv.cfg': '' }).key).toBe('parent');
});

test.each([
  '\uFEFFTYPESAFE_API_KEY=abc\r\nB=2\r\n',
  'export TYPESAFE_API_KEY="abc" # mine',
  "  # a comment\nno equals sign\nTYPESAFE_API_KEY = 'abc'\n",
  'TYPESAFE_API_KEY=abc # mine\n# TYPESAFE_API_KEY=old\n',
])('a .env may read %j', (text) => {
  expect(resolved({}, { 'shop/.env': text }).key).toBe('abc');
});

test("a key goes to its own provider's address", () => {
  expect(resolved({ TYPESAFE_API_KEY: 'a', OPENROUTER_API_KEY: 'b' })).toMatchObject({
    baseUrl: TYPESAFE,
    key: 'a',
  });
  expect(resolved({ OPENROUTER_API_KEY: 'b' }).baseUrl).toBe(OPENROUTER);
  expect(resolved({}, {}, { key: 'sk-or-v1-b' }).baseUrl).toBe(OPENROUTER);
});

test('the environment and user settings choose the address, and a local server needs no key', () => {
  expect(resolved({ TYPESAFE_BASE_URL: `${LOCAL}/v1/` }, {}, { baseUrl: TYPESAFE })).toMatchObject({
    name: 'local server',
    baseUrl: LOCAL,
    obstacle: undefined,
  });
  expect(resolved({}, {}, { baseUrl: LOCAL }).baseUrl).toBe(LOCAL);
  expect(resolved({ TYPESAFE_BASE_URL: OPENROUTER }).obstacle).toMatch(/^no key/);
  expect(resolved({}).obstacle).toMatch(/^no key/);
});

test('a .env never chooses the address', () => {
  const address = `TYPESAFE_BASE_URL=${LOCAL}\n`;
  expect(resolved({ TYPESAFE_API_KEY: 'mine' }, { 'shop/.env': address })).toMatchObject({
    baseUrl: TYPESAFE,
    notes: [expect.stringContaining('TYPESAFE_BASE_URL in .env is ignored')],
  });
  // Its key is for that address, so it goes to no other.
  expect(resolved({}, { 'shop/.env': `${address}TYPESAFE_API_KEY=x` }).obstacle).toMatch(/ignored/);
});

test('a key does not cross a network in the clear', () => {
  const env = { TYPESAFE_API_KEY: 'mine', TYPESAFE_BASE_URL: 'http://gpu.example:8080' };
  expect(resolved(env)).toMatchObject({
    key: undefined,
    obstacle: undefined,
    notes: [expect.stringContaining('not encrypted')],
  });
  expect(resolved({ ...env, TYPESAFE_BASE_URL: 'https://gpu.example' }).key).toBe('mine');
});

test.each([
  'secret',
  'localhost:1/secret',
  'http://me:secret@localhost',
  'http://localhost?secret',
])('the address %s is refused, and not repeated', (address) => {
  expect(() => resolved({ TYPESAFE_BASE_URL: address })).toThrow(/^(?!.*secret).*must be like/);
});

test('a provider never prints its key', () => {
  const provider = providerFor(folderWith({}), { TYPESAFE_API_KEY: 'secret\nkey' });
  expect(provider.obstacle).toMatch(/a space or another character/);
  expect(JSON.stringify(provider) + inspect(provider, { depth: null })).not.toContain('secret');
});

test('a limit that is not a number is refused by name', () => {
  expect(limitsFrom({ GRAINLINE_JUDGE_RETRIES: '0' })).toMatchObject({ retries: 0 });
  expect(() => limitsFrom({ GRAINLINE_JUDGE_CONCURRENCY: 'many' })).toThrow(
    'GRAINLINE_JUDGE_CONCURRENCY must be a whole number above 0.',
  );
});
