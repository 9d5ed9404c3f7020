import { renderSetting } from '../../project/context/setting';
import { asFlag, asList, asText, asTexts, dig, isList, isMap } from '../../project/data';
import { projectFile } from '../../project/layout';
import type { Data, DataMap, Fault, YamlPath } from '../../project/node';
import { compilePattern } from '../../project/python-pattern';
import { BY_VALUE } from '../../project/steps';
import { evaluator, type Evaluate } from '../../project/values';
import { readYaml } from '../../project/yaml-data';
import type { Analysis } from '../analysis';
import { perAnalysis } from '../per-analysis';
import { fctName, TABLES, type Table } from './tables';

export const EVALUATOR = 'dbt_project_evaluator';

/** What `dbt_project.yml` tells dbt-project-evaluator, over its defaults. It need not be installed. */
export interface Setup {
  readonly layers: readonly Layer[];
  readonly fanout: number;
  readonly joins: number;
  readonly chainedViews: number;
  readonly documentationTarget: number;
  readonly testTarget: number;
  /** Sets of macros such as `dbt.test_unique`, any one of which tests a primary key. */
  readonly keyTests: readonly (readonly string[])[];
  readonly keyedKinds: readonly string[];
  readonly excludedPackages: readonly string[];
  /** Python regular expressions. */
  readonly excludedPaths: readonly string[];
  readonly disabled: readonly Table[];
  /** Where each var that the project sets is written. */
  readonly written: Readonly<Record<string, YamlPath>>;
  /** With any of these, no rule is run: its findings would not be those that were asked for. */
  readonly faults: readonly Fault[];
}

export interface Layer {
  readonly name: string;
  readonly prefixes: readonly string[];
  readonly folders: readonly string[];
}

export const setupOf = perAnalysis(readSetup, BY_VALUE);

const LAYERS: Readonly<Record<string, Omit<Layer, 'name'>>> = {
  base: { prefixes: ['base_'], folders: ['base'] },
  staging: { prefixes: ['stg_'], folders: ['staging'] },
  intermediate: { prefixes: ['int_'], folders: ['intermediate'] },
  marts: { prefixes: ['fct_', 'dim_'], folders: ['marts'] },
  other: { prefixes: ['rpt_'], folders: [] },
};

const KEY_TESTS = [
  ['dbt.test_unique', 'dbt.test_not_null'],
  ['dbt_utils.test_unique_combination_of_columns'],
];

const SHORT_CHAINS = ['athena', 'trino', 'clickhouse'];

/** What a var must be, and how to read it. Undefined means that it is something else. */
interface Kind<Value> {
  readonly expected: string;
  read(data: Data): Value | undefined;
}

const NUMBER: Kind<number> = {
  expected: 'a number',
  read: (data) => (/^\s*\d+(\.\d+)?\s*$/.test(asText(data) ?? '') ? Number(data) : undefined),
};

const NAMES: Kind<readonly string[]> = {
  expected: 'a name or a list of names',
  read: (data) => (asTexts(data).length === asList(data).length ? asTexts(data) : undefined),
};

const SETS: Kind<readonly (readonly string[])[]> = {
  expected: 'a list of lists of macros, such as [[dbt.test_unique, dbt.test_not_null]]',
  read(data) {
    const isSet = (set: Data) =>
      isList(set) && set.length > 0 && set.every((macro) => asText(macro)?.includes('.'));
    return isList(data) && data.every(isSet) ? data.map(asTexts) : undefined;
  },
};

const PATTERNS: Kind<readonly string[]> = {
  expected: 'a list of regular expressions',
  read: (data) => (NAMES.read(data)?.every(isPattern) ? asTexts(data) : undefined),
};

function readSetup(analysis: Analysis): Setup {
  const { project, options, host } = analysis;
  const file = projectFile(project.root);
  const { data } = readYaml(file, host);
  const evaluate = evaluatorOver(data, analysis);
  const written: Record<string, YamlPath> = {};
  const faults: Fault[] = [];

  function variable<Value>(name: string, kind: Kind<Value>, fallback: Value): Value {
    const flagged = dig(options.vars, name);
    const path = [
      ['vars', EVALUATOR, name],
      ['vars', name],
    ].find((it) => dig(data, ...it) !== undefined);
    if (path) written[name] = { file, path };
    const raw = flagged ?? (path && dig(data, ...path));
    if (raw === undefined) return fallback;
    const given = evaluate(raw);
    const value = given === undefined ? undefined : kind.read(given);
    if (value !== undefined) return value;
    const message =
      given === undefined
        ? `The var ${name} cannot be worked out. Give it with --vars.`
        : `Invalid ${name}${flagged === undefined ? '' : ' in --vars'}: expected ${kind.expected}.`;
    const span = path && flagged === undefined ? project.locate({ file, path }) : undefined;
    faults.push({ file, span, message });
    return fallback;
  }

  const layerNamed = (name: string): Layer => {
    const usual = Object.hasOwn(LAYERS, name) ? LAYERS[name] : undefined;
    return {
      name,
      prefixes: variable(`${name}_prefixes`, NAMES, usual?.prefixes ?? []),
      folders: variable(`${name}_folder_name`, NAMES, usual?.folders ?? []),
    };
  };
  const longestChain = SHORT_CHAINS.includes(project.engine().adapter) ? 4 : 5;
  return {
    layers: variable('model_types', NAMES, Object.keys(LAYERS)).map(layerNamed),
    fanout: variable('models_fanout_threshold', NUMBER, 3),
    joins: variable('too_many_joins_threshold', NUMBER, 7),
    chainedViews: variable('chained_views_threshold', NUMBER, longestChain),
    documentationTarget: variable('documentation_coverage_target', NUMBER, 100),
    testTarget: variable('test_coverage_target', NUMBER, 100),
    keyTests: variable('primary_key_test_macros', SETS, KEY_TESTS),
    keyedKinds: variable('enforced_primary_key_node_types', NAMES, ['model']),
    excludedPackages: variable('exclude_packages', NAMES, []),
    excludedPaths: variable('exclude_paths_from_project', PATTERNS, []),
    disabled: disabledTables(dig(data, 'models', EVALUATOR, 'marts'), evaluate),
    written,
    faults,
  };
}

/** A switch on the whole package is passed over: it says when dbt builds it, not which rules apply. */
function disabledTables(marts: Data | undefined, evaluate: Evaluate): Table[] {
  const enabled = (level: Data | undefined) =>
    isMap(level) ? asFlag(evaluate(level['+enabled'] ?? level.enabled)) : undefined;
  return Object.entries(TABLES).flatMap(([folder, tables]) =>
    tables.filter(
      (table) =>
        (enabled(dig(marts, folder, fctName(table))) ?? enabled(dig(marts, folder))) === false,
    ),
  );
}

function evaluatorOver(data: DataMap, { project, options }: Analysis): Evaluate {
  return evaluator((text) =>
    renderSetting(text, {
      now: options.now,
      target: () => ({ name: project.target().name, type: project.engine().adapter }),
      variable: (name) => dig(options.vars, name) ?? dig(data, 'vars', name),
      doc: () => undefined,
    }),
  );
}

function isPattern(source: string): boolean {
  try {
    compilePattern(source);
    return true;
  } catch (error) {
    if (error instanceof SyntaxError) return false;
    throw error;
  }
}
