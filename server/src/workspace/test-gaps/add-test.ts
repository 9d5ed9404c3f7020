import { isDeepStrictEqual } from 'node:util';
import { columnFinder } from '../../facts/names';
import { asList, asMap, dig } from '../../project/data';
import type { Assertion, Data, DataMap, Node, YamlPath } from '../../project/node';
import { columnName } from '../../project/statements';
import { readYaml } from '../../project/yaml-data';
import { applied, type Edit } from '../../text/edit';
import type { Analysis } from '../analysis';
import { homeOf, isYaml, keeps } from '../edits/properties-file';
import { appendToList, yamlFile } from '../edits/yaml-edits';
import type { TestGap } from './gaps';
import { combinationTestOf, testStyleOf, testWith, type TestStyle } from './test-style';

export interface TestEdit {
  readonly file: string;
  readonly edit: Edit;
  /** The file does not exist yet. */
  readonly creates: boolean;
}

type Wanted = Pick<TestGap, 'tested' | 'columns'>;

/** Where a test can stand: in a column's list, or in the node's own. */
interface Spelling {
  readonly column?: DataMap & { readonly name: string };
  readonly test: Data;
}

/** The edit that adds a uniqueness test and changes nothing else, if there is one. */
export function addTest(wanted: Wanted, analysis: Analysis): TestEdit | undefined {
  const { project, host } = analysis;
  const { tested } = wanted;
  const entry = project.properties(tested.id).at;
  // A file that cannot be read may describe the node already, and dbt allows only one entry.
  if (!entry && project.faults().some(({ file }) => isYaml(file))) return undefined;
  const file = entry?.file ?? homeOf(tested, analysis);
  if (!isYaml(file) || wanted.columns.length === 0) return undefined;
  const style = testStyleOf(file, analysis);
  const spellings = spellingsOf(wanted, style, analysis);
  const list = `${tested.kind}s`;
  const newEntry = ({ column, test }: Spelling): Data => ({
    name: tested.name,
    ...(column ? { columns: [{ ...column, [style.key]: [test] }] } : { [style.key]: [test] }),
  });

  const read = host.read(file);
  if (!read) {
    const [first] = spellings;
    const { ending } = analysis.lines(tested.file);
    const text = first && yamlFile({ version: 2, [list]: [newEntry(first)] }, ending);
    return text ? { file, edit: { start: 0, end: 0, text }, creates: true } : undefined;
  }
  if (read.text === undefined) return undefined;
  const { data } = readYaml(file, host);
  if (entry && hasLikeTest(wanted, { entry, data }, analysis)) return undefined;
  for (const spelling of spellings) {
    const addition = entry
      ? additionTo(entry, spelling, { data, style, tested, analysis })
      : { path: [list], item: newEntry(spelling) };
    const edit = addition && appendToList(read.text, addition.path, addition.item);
    if (edit && addsOnly(wanted, file, applied(read.text, [edit]), analysis))
      return { file, edit, creates: false };
  }
  return undefined;
}

function spellingsOf(
  { tested, columns }: Wanted,
  style: TestStyle,
  analysis: Analysis,
): Spelling[] {
  const { quote } = analysis.project.engine().dialect;
  const find = columnFinder(analysis.summary(tested.id)?.columns ?? []);
  const isQuoted = (name: string) => find(name)?.quoted === true || columnName(name) === undefined;
  const written = columns.map((name) => (isQuoted(name) ? quote + name + quote : name));
  const [name, another] = columns;
  if (name !== undefined && another === undefined) {
    return [
      { column: { name, ...(isQuoted(name) && { quote: true }) }, test: 'unique' },
      { test: testWith('unique', { column_name: written[0] }, style) },
    ];
  }
  const test = combinationTestOf(analysis);
  return test ? [{ test: testWith(test.name, { [test.argument]: written }, style) }] : [];
}

interface Described {
  readonly data: DataMap;
  readonly style: TestStyle;
  readonly tested: Node;
  readonly analysis: Analysis;
}

function additionTo(entry: YamlPath, { column, test }: Spelling, described: Described) {
  const { data, style, tested, analysis } = described;
  const declared =
    column && columnFinder(analysis.project.properties(tested.id).columns)(column.name);
  if (column && !declared) {
    const item = { ...column, [style.key]: [test] };
    return { path: [...entry.path, 'columns'], item };
  }
  if (declared && declared.at.file !== entry.file) return undefined;
  const holder = declared?.at.path ?? entry.path;
  // dbt refuses an entry that has both keys.
  const key = ['data_tests', 'tests'].find((each) => each in asMap(dig(data, ...holder)));
  return { path: [...holder, key ?? style.key], item: test };
}

/**
 * A test of the same columns that proves less (it has a `where`, or allows some failures) would
 * get the same id as ours, which dbt refuses.
 */
function hasLikeTest(
  { tested, columns }: Wanted,
  { entry, data }: { entry: YamlPath; data: DataMap },
  { project }: Analysis,
): boolean {
  const testsAt = (at: YamlPath | undefined) => {
    const holder = asMap(at && dig(data, ...at.path));
    return [...asList(holder.data_tests), ...asList(holder.tests)];
  };
  const isUniqueness = (test: Data) =>
    [test, ...Object.keys(asMap(test)), asMap(test).test_name].includes('unique');
  const listsThem = (test: Data) =>
    Object.values(asMap(test)).some((body) =>
      Object.values({ ...asMap(body), ...asMap(asMap(body).arguments) }).some((value) =>
        isDeepStrictEqual(asList(value), columns),
      ),
    );
  const column =
    columns.length === 1
      ? columns.map(columnFinder(project.properties(tested.id).columns))[0]
      : undefined;
  return (
    testsAt(column?.at).some(isUniqueness) ||
    testsAt(entry).some((test) => (columns.length > 1 || isUniqueness(test)) && listsThem(test))
  );
}

/** Whether with this text the node has the test, and all else in the file is as it was. */
function addsOnly(
  { tested, columns }: Wanted,
  file: string,
  text: string,
  analysis: Analysis,
): boolean {
  const { project, host } = analysis;
  const nodes = [...new Set([tested.id, ...project.describedIn(file).map(({ id }) => id)])];
  const before = readYaml(file, host).data;
  const asserted = () => nodes.map((id) => project.properties(id).assertions);
  const [own = [], ...others] = asserted();
  const lower = (names: readonly string[]) => names.map((name) => name.toLowerCase());
  const isNew = (test: Assertion) => !own.some((old) => isDeepStrictEqual(old, test));
  return host.trying(file, text, () => {
    const [ownAfter = [], ...othersAfter] = asserted();
    const added = ownAfter.find(isNew);
    return (
      added?.kind === 'unique' &&
      isDeepStrictEqual(lower(added.columns), lower(columns)) &&
      ownAfter.length === own.length + 1 &&
      isDeepStrictEqual(othersAfter, others) &&
      keeps(readYaml(file, host).data, before)
    );
  });
}
