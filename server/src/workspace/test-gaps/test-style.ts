import { asFlag, asList, asMap, asText, dig } from '../../project/data';
import type { Assertion, Data, DataMap } from '../../project/node';
import { childPath } from '../../project/paths';
import { readYaml } from '../../project/yaml-data';
import type { Analysis } from '../analysis';

/** How a project writes its tests, and so what its version of dbt is known to accept. */
export interface TestStyle {
  readonly key: 'tests' | 'data_tests';
  /** Arguments stand under `arguments`, which only dbt 1.10.5 and later can read. */
  readonly nestsArguments: boolean;
}

/** The file's own habit, or else the project's. */
export function testStyleOf(file: string, analysis: Analysis): TestStyle {
  const { project, host } = analysis;
  const sample = (wanted: (test: Assertion) => boolean) => {
    const isSample = (test: Assertion) => test.by === 'test' && wanted(test);
    for (const nodes of [project.describedIn(file), project.nodes()]) {
      for (const { id, own } of nodes) {
        const found = own ? project.properties(id).assertions.find(isSample) : undefined;
        if (found) return found.at;
      }
    }
    return undefined;
  };
  const nests = (): boolean => {
    const at = sample(hasArguments);
    const test = asMap(at && dig(readYaml(at.file, host).data, ...at.path));
    return [test, ...Object.values(test)].some((body) => asMap(body).arguments !== undefined);
  };
  return {
    key: sample(() => true)?.path.at(-2) === 'tests' ? 'tests' : 'data_tests',
    nestsArguments: asFlag(project.flags().require_generic_test_arguments_property) ?? nests(),
  };
}

export function testWith(name: string, given: DataMap, { nestsArguments }: TestStyle): Data {
  return { [name]: nestsArguments ? { arguments: given } : given };
}

/** A package's test of several columns, and the argument that lists them. */
export interface CombinationTest {
  readonly name: string;
  readonly argument: string;
}

const COMBINATION_TESTS: readonly CombinationTest[] = [
  { name: 'dbt_utils.unique_combination_of_columns', argument: 'combination_of_columns' },
  { name: 'dbt_expectations.expect_compound_columns_to_be_unique', argument: 'column_list' },
];

const PACKAGE_LISTS = ['packages.yml', 'dependencies.yml', 'package-lock.yml'];

/** dbt has none of its own, so it must come from a package that the project asks for. */
export function combinationTestOf({ project, host }: Analysis): CombinationTest | undefined {
  const packages = PACKAGE_LISTS.flatMap((list) =>
    asList(readYaml(childPath(project.root, list), host).data.packages),
  ).map((entry) => {
    const { package: hub, git, local } = asMap(entry);
    const last = asText(hub ?? git ?? local)
      ?.split('/')
      .findLast(Boolean);
    return last?.replace(/\.git$/, '').replaceAll('-', '_');
  });
  return COMBINATION_TESTS.find(({ name }) => packages.includes(name.split('.')[0]));
}

function hasArguments(test: Assertion): boolean {
  return test.kind === 'unique' ? test.columns.length > 1 : test.kind !== 'not_null';
}
