import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { asList, asMap, isList, isMap } from '../../project/data';
import type { Data, DataMap, Named } from '../../project/node';
import { readYaml } from '../../project/yaml-data';
import { applied } from '../../text/edit';
import type { Analysis } from '../../workspace/analysis';
import { homeOf, isYaml, keeps } from '../../workspace/edits/properties-file';
import { relativePath } from '../../workspace/reported';
import type { TestEdit } from '../../workspace/test-gaps/add-test';
import { appendToList, yamlFile } from '../../workspace/edits/yaml-edits';
import { entryOf, type TestSubject, type Untestable } from './entry';

/** With no `change`, the file has this very test already. */
export interface UnitTest {
  readonly name: string;
  readonly file: string;
  readonly change?: TestEdit;
}

const KEY = 'unit_tests';
/** dbt names a relation after the test, and Postgres allows 63 characters, Redshift 127. */
const MAX_NAME_LENGTH = { postgres: 56, other: 120 };

/** The edit that adds a witness as a dbt unit test, and changes nothing else. */
export function unitTestOf(subject: TestSubject, analysis: Analysis): UnitTest | Untestable {
  const made = entryOf(subject, analysis);
  if ('reason' in made) return made;
  const { project, host } = analysis;
  const { node, rule } = subject;
  if (!host.read(node.file)) return { reason: "The model's files are not on disk." };
  const file = project.properties(node.id).at?.file ?? homeOf(node, analysis);

  const existing = existingTests(node, file, analysis);
  const parts = ({ model, versions, given, expect }: DataMap) => [model, versions, given, expect];
  const twin = existing.find(({ test }) => isDeepStrictEqual(parts(test), parts(made.entry)));
  if (twin) return { name: twin.name, file: twin.file };
  const most = MAX_NAME_LENGTH[project.engine().adapter === 'postgres' ? 'postgres' : 'other'];
  const stem = `${node.name.slice(0, most - rule.length - 1)}_${rule}`.replace(/\W/g, '_');
  let name = stem;
  for (let count = 2; existing.some((each) => each.name === name); count++)
    name = `${stem}_${count}`;

  const entry = { name, ...made.entry };
  const change = additionOf(entry, file, node, analysis);
  if (change) return { name, file, change };
  return {
    reason: `${relativePath(analysis, file)} cannot be edited safely: it is not valid YAML, or an alias shares its \`${KEY}\`.`,
  };
}

function additionOf(
  entry: DataMap,
  file: string,
  node: Named,
  analysis: Analysis,
): TestEdit | undefined {
  const { host } = analysis;
  const { marked, written } = withRowsOnOneLine(entry);
  const read = host.read(file);
  if (!read) {
    const text = written(
      yamlFile({ version: 2, [KEY]: [marked] }, analysis.lines(node.file).ending),
    );
    return { file, edit: { start: 0, end: 0, text }, creates: true };
  }
  if (read.text === undefined || !isYaml(file)) return undefined;
  const { data: before, fault } = readYaml(file, host);
  if (fault) return undefined;
  const { ending } = analysis.lines(file);
  const end = read.text.length;
  const lead = /(^|[\r\n])$/.test(read.text) ? '' : ending;
  const inList = appendToList(read.text, [KEY], marked);
  // A file of nothing but comments has no mapping to add to.
  if (!inList && Object.keys(before).length > 0) return undefined;
  const added = inList ?? {
    start: end,
    end,
    text: lead + yamlFile({ [KEY]: [marked] }, ending),
  };
  const gap = !(KEY in before) && added.text.startsWith(ending + KEY) ? ending : '';
  const edit = { ...added, text: gap + written(added.text) };
  const after = host.trying(file, applied(read.text, [edit]), () => readYaml(file, host).data);
  const isSound =
    keeps(after, before) &&
    isDeepStrictEqual(after[KEY], [...asList(before[KEY]), JSON.parse(JSON.stringify(entry))]);
  return isSound ? { file, edit, creates: false } : undefined;
}

/** Rows read best one to a line. Each is laid out as a one-key mark, and then written over it. */
function withRowsOnOneLine(entry: DataMap) {
  const rows: string[] = [];
  const scalar = (value: Data) => yamlFile(value, '');
  const mark = (row: Data) => {
    const pairs = Object.entries(asMap(row)).map(
      ([key, cell = null]) => `${scalar(key)}: ${scalar(cell)}`,
    );
    return { '\0': rows.push(pairs.length > 0 ? `{ ${pairs.join(', ')} }` : '{}') - 1 };
  };
  const fixture = (given: Data | undefined) =>
    isMap(given) && isList(given.rows) ? { ...given, rows: given.rows.map(mark) } : (given ?? null);
  return {
    marked: { ...entry, given: asList(entry.given).map(fixture), expect: fixture(entry.expect) },
    written: (text: string) =>
      text
        .replace(
          /\{ \0: (\d+) \}|\0: (\d+)/g,
          (_, flow?: string, block?: string) => rows[Number(flow ?? block)] ?? '',
        )
        // JSON's quoting lets through what YAML 1.1 takes for a line break, or refuses.
        .replace(
          /[\x7F-\x9F\u2028\u2029\uFEFF\uFFFE\uFFFF]/g,
          (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
        ),
  };
}

/** Those in any YAML file of the folders that hold the package's models. */
function existingTests(node: Named, home: string, { project, host }: Analysis) {
  const folders = new Set<string>();
  for (const { kind, packageName, file, fqn } of project.nodes()) {
    if (kind !== 'model' || packageName !== node.packageName) continue;
    // Up to the model path, below which `fqn` has a part for each folder.
    let folder = file;
    for (let left = fqn.length - 1; left > 0 && path.posix.dirname(folder) !== project.root; left--)
      folders.add((folder = path.posix.dirname(folder)));
  }
  const files = new Set([home]);
  for (const folder of folders) {
    for (const { name, kind } of host.list(folder)) {
      if (kind === 'folder') folders.add(`${folder}/${name}`);
      else if (isYaml(name)) files.add(`${folder}/${name}`);
    }
  }
  return [...files]
    .filter((file) => host.read(file)?.text?.includes(KEY))
    .flatMap((file) =>
      asList(readYaml(file, host).data[KEY])
        .map(asMap)
        .flatMap((test) => (typeof test.name === 'string' ? { name: test.name, file, test } : [])),
    );
}
