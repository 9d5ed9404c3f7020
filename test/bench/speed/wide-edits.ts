import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Random } from '../../facts/generate/random';
import type { Row } from '../table';
import { figure, millisecondsOf } from './figures';
import { Server } from './server';
import { textOf, type Subject } from './subject';
import { firstTypist, type Typist } from './typist';

/** An edit that much of the project rests on. */
interface WideEdit {
  readonly what: string;
  readonly file: string;
  /** The models that feel it. One of them is open, and is typed in and hovered over. */
  readonly users: readonly string[];
  /** The file's new text. Default: a keystroke of the typist, whose file it is. */
  readonly text?: string;
}

const HOVER_EVERY_MS = 20;
/** The pass waits for someone who is busy in an unsaved file, so the hovering has to end. */
const MOST_HOVERS = 50;
const MACRO = /\{%-?\s*macro\s+(\w+)\s*\([^]*?%\}/g;

/** Edits and saves the most read model, the most called macro and the largest YAML file. */
export async function measureWideEdits(subject: Subject, seed: number): Promise<Row[]> {
  const server = await Server.start([subject.root]);
  const rows: Row[] = [];
  for (const edit of [hubEdit(subject), macroEdit(subject), yamlEdit(subject)]) {
    const typist = edit && (await firstTypist(server, edit.users));
    if (!edit || !typist) continue;
    const file = edit.text === undefined ? typist.file : edit.file;
    if (file !== typist.file) server.open(file, textOf(file));
    await server.settled();
    rows.push({
      project: subject.name,
      edit: `${edit.what} (${path.basename(file)})`,
      ...(await follow(server, typist, { ...edit, file, root: subject.root }, new Random(seed))),
    });
    for (const each of new Set([file, typist.file])) server.close(each);
  }
  await server.stop();
  return rows;
}

async function follow(
  server: Server,
  typist: Typist,
  { file, text, root }: WideEdit & { root: string },
  random: Random,
) {
  if (text !== undefined) server.change(file, { text });
  const answer = await (text === undefined
    ? typist.type()
    : millisecondsOf(() => server.caughtUp(file)));
  const [sweeps, savedAt] = [server.sweeps, performance.now()];
  server.save(file, text ?? typist.text());
  const swept = server
    .until('the pass after a save', () => server.sweeps > sweeps)
    .then(() => performance.now() - savedAt);
  const keystroke = await typist.type();
  let longestHover = 0;
  for (let hovers = 0; hovers < MOST_HOVERS && server.sweeps === sweeps; hovers++) {
    longestHover = Math.max(longestHover, await typist.hover(random));
    await sleep(HOVER_EVERY_MS);
  }
  // A request about a saved file does not hold the pass, so it meets each of its steps.
  let longestStep = 0;
  while (server.sweeps === sweeps) {
    const asking = () => server.hover(`${root}/dbt_project.yml`, { line: 0, character: 0 });
    longestStep = Math.max(longestStep, await millisecondsOf(asking));
    await sleep(HOVER_EVERY_MS);
  }
  return {
    'edited file answers ms': figure(answer),
    'keystroke after the save ms': figure(keystroke),
    'longest hover ms': figure(longestHover),
    'longest wait during the pass ms': figure(longestStep),
    'whole project ms': figure(await swept),
  };
}

function hubEdit({ models }: Subject): WideEdit | undefined {
  const users = models.toSorted((a, b) => b.readers - a.readers).map(({ file }) => file);
  return users.length === 0 ? undefined : { what: 'hub model', file: users[0], users };
}

function macroEdit({ models, files }: Subject): WideEdit | undefined {
  const callers = new Map<string, string[]>();
  for (const { file } of models) {
    const called = new Set(
      [...textOf(file).matchAll(/\{\{-?\s*(?:\w+\.)?(\w+)\s*\(/g)].map(([, name]) => name),
    );
    for (const name of called) callers.set(name, [...(callers.get(name) ?? []), file]);
  }
  const edits = files.flatMap((file) => {
    const text = file.endsWith('.sql') ? textOf(file) : '';
    return [...text.matchAll(MACRO)].map(({ 0: opening, 1: name, index }) => {
      const users = callers.get(name) ?? [];
      const body = index + opening.length;
      // One more space in what it writes: every caller's SQL changes, and none breaks.
      const edited = `${text.slice(0, body)}{{ ' ' }}${text.slice(body)}`;
      return { what: `macro with ${users.length} callers`, file, users, text: edited };
    });
  });
  return edits.sort((a, b) => b.users.length - a.users.length).at(0);
}

function yamlEdit({ models }: Subject): WideEdit | undefined {
  const [largest] = [...new Set(models.flatMap(({ describedIn }) => describedIn ?? []))]
    .map((file) => ({ file, text: textOf(file) }))
    .sort((a, b) => b.text.length - a.text.length) as (
    { file: string; text: string } | undefined
  )[];
  if (!largest) return undefined;
  const { file, text } = largest;
  const column = /(columns:\s*(?:#.*\s*)*- name: *['"]?\w+)/;
  return {
    what: `YAML of ${Math.round(text.length / 1024)} KB`,
    file,
    users: models.filter(({ describedIn }) => describedIn === file).map((model) => model.file),
    text: column.test(text) ? text.replace(column, '$1s') : `# edited\n${text}`,
  };
}
