import { spawnSync } from 'node:child_process';
import { setFlagsFromString } from 'node:v8';
import { expect, test, vi } from 'vitest';
import { tuneEngine } from '../../server/src/cli/tuning';

vi.mock('node:v8', () => ({ setFlagsFromString: vi.fn() }));

test('this Node knows every flag that it is given', () => {
  tuneEngine();
  const flags = vi.mocked(setFlagsFromString).mock.calls.flat();
  const { status, stderr } = spawnSync(process.execPath, [...flags, '-e', ''], {
    encoding: 'utf8',
  });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
});
