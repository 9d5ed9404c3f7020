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

it('ends the help of each command with examples that it accepts', async () => {
  const program = await createProgram();
  for (const command of program.createHelp().visibleCommands(program)) {
    const name = command.name();
    if (name === 'help') continue;
    let help = '';
    command.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
    const examples = [...help.matchAll(/^ {2}grainline (\S.*?)(?: {2}.*)?$/gm)];
    expect(help.match(/^Examples?:/gm), name).toHaveLength(1);
    expect(examples, name).not.toEqual([]);
    for (const [, example = ''] of examples) {
      const { unknown } = command.parseOptions(example.split(' ').slice(1));
      expect(unknown, example).toEqual([]);
    }
  }
});
