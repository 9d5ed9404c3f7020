import { expect, it } from 'vitest';
import { createProgram } from '../../server/src/cli/program';

it('loads each command without the other groups', async () => {
  const namesIn = async (wanted?: string) =>
    (await createProgram(wanted)).commands.map((each) => each.name());
  const all = await namesIn();
  expect(new Set(all).size).toBe(all.length);
  for (const name of all) {
    const loaded = await namesIn(name);
    expect(loaded).toContain(name);
    expect(loaded.length, name).toBeLessThan(all.length);
  }
});
