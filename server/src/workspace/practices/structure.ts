import { posix } from 'node:path';
import { grouped } from '../../../../shared/src/grouped';
import { listed, quoted } from '../../facts/evidence';
import {
  fileInUnexpectedDirectory,
  modelNameBreaksConvention,
} from '../../rules/practices/recommend';
import { folderOf, prefixOf, type Dag, type Vertex } from './dag';
import { testsOn } from './data-tests';
import { isLike } from './like';
import { definitionOf, entryOf, sourceEntryOf, sourceOf } from './places';
import {
  othersIn,
  type Misfit,
  type Practice,
  type Row,
  type Rows,
  type Wording,
} from './practice';

/** What files are called, and where they are. */
export const STRUCTURE: readonly Practice[] = [
  {
    text: modelNameBreaksConvention,
    *rows(dag) {
      for (const subject of dag.subjects('model')) {
        const [layer, prefix] = [dag.layerOf(subject), prefixOf(subject)];
        const { prefixes } = layerNamed(layer, dag);
        if (prefixes.includes(prefix) || dag.isTimeSpine(subject)) continue;
        const cells = {
          resource_name: subject.label,
          prefix,
          model_type: layer,
          appropriate_prefixes: prefixes.toSorted().join(', '),
        };
        yield { table: 'model_naming_conventions', subject, cells };
      }
    },
    word([{ subject }], dag) {
      const layer = dag.layerOf(subject) ?? '';
      const { prefixes } = layerNamed(layer, dag);
      const rule =
        dag.layerOfFolder(subject) === undefined
          ? "has no layer's prefix, and is in no layer's folder"
          : `is in the ${quoted(layer)} layer, ${prefixes.length > 0 ? `whose names start with ${either(prefixes)}` : 'which has no prefixes'}`;
      return { at: definitionOf(subject, dag), message: `${quoted(subject.label)} ${rule}.` };
    },
    misfit(layer, _rows, dag) {
      const { prefixes } = layerNamed(layer, dag);
      const variable = `${layer}_prefixes`;
      return layer === 'other'
        ? {
            says: "have no layer's prefix and are in no layer's folder",
            advice:
              'Name your layers in the vars `model_types`, `LAYER_folder_name` and `LAYER_prefixes`',
            variable: 'model_types',
          }
        : {
            says:
              prefixes.length > 0
                ? `do not start with ${either(prefixes)}`
                : 'have no prefix to start with',
            advice: `Set the var ${quoted(variable)}`,
            variable,
          };
    },
  },
  {
    text: fileInUnexpectedDirectory,
    *rows(dag) {
      for (const subject of dag.subjects('model', 'snapshot')) yield* strayModel(subject, dag);
      for (const subject of dag.subjects('model')) yield* strayTests(subject, dag);
      for (const subject of dag.subjects('source')) {
        if (isUnder(subject, subject.sourceName)) continue;
        const cells = moving(
          subject,
          `${stagingFolder(subject.sourceName, dag)}${fileOf(subject)}`,
        );
        yield {
          table: 'source_directories',
          subject,
          group: sourceOf(subject),
          fact: subject.path,
          cells,
        };
      }
    },
    word: strayFile,
    misfit(layer, [{ fact }]): Misfit {
      const advice = 'Disable `fct_model_directories` in `dbt_project.yml`';
      if (fact === 'source') return { says: 'are not in a folder named for their source', advice };
      if (fact === 'tests')
        return {
          says: 'have their tests in another folder',
          advice: advice.replace('model', 'test'),
        };
      const variable = `${layer}_folder_name`;
      return {
        says: "are in another layer's folder",
        advice: `Set the var ${quoted(variable)}`,
        variable,
      };
    },
  },
];

function* strayModel(subject: Vertex, dag: Dag): Generator<Row> {
  const [layer, held] = [dag.layerOf(subject), dag.layerOfFolder(subject)];
  const table = 'model_directories';
  const cellsFor = (path: string | undefined) => ({ ...moving(subject, path), model_type: layer });
  if (held !== undefined && held !== layer) {
    const [folder] = layerNamed(layer, dag).folders;
    const cells = cellsFor(folder && `models/.../${folder}/.../${fileOf(subject)}`);
    yield { table, subject, fact: 'layer', cells };
  }
  if (layer !== 'staging' || subject.kind !== 'model') return;
  const ancestors = new Set(dag.allParents(subject));
  for (const each of ancestors) for (const parent of dag.allParents(each)) ancestors.add(parent);
  const sources = [...ancestors].filter(({ kind }) => kind === 'source');
  for (const [name, [source]] of grouped(sources, ({ sourceName = '' }) => sourceName)) {
    if (isUnder(subject, name)) continue;
    const cells = cellsFor(`${stagingFolder(name, dag)}${fileOf(subject)}`);
    yield { table, subject, fact: 'source', others: [source], cells };
  }
}

function* strayTests(subject: Vertex, dag: Dag): Generator<Row> {
  for (const test of testsOn(subject, dag)) {
    if (!test.generic || folderOf(test) === folderOf(subject)) continue;
    const cells = {
      test_name: test.name,
      model_name: subject.label,
      current_test_directory: folderOf(test),
      change_test_directory_to: folderOf(subject),
    };
    yield { table: 'test_directories', subject, fact: 'tests', cells };
  }
}

function strayFile(rows: Rows, dag: Dag): Wording {
  const [{ subject, group, fact }] = rows;
  const name = quoted(subject.label);
  if (group) {
    const message = `The source ${quoted(group.label)} is not declared in a folder named for it, such as ${quoted(stagingFolder(group.name, dag))}.`;
    return { at: sourceEntryOf(subject, dag), message };
  }
  if (fact === 'tests') {
    const message = `The tests of ${name} are not beside it, in ${quoted(folderOf(subject))}.`;
    return { at: entryOf(subject, dag), message };
  }
  const sources = othersIn(rows).map(({ sourceName = '' }) => sourceName);
  const message =
    fact === 'source'
      ? `The staging model ${name} is made from ${listed(sources)}, but is not in a folder named for ${sources.length > 1 ? 'them' : 'that source'}.`
      : `${name} has a prefix of the ${quoted(dag.layerOf(subject) ?? '')} layer, but is in the folder of ${quoted(dag.layerOfFolder(subject) ?? '')}.`;
  return { at: definitionOf(subject, dag), message };
}

function moving({ label, kind, path }: Vertex, to: string | undefined) {
  return {
    resource_name: label,
    resource_type: kind,
    current_file_path: path,
    change_file_path_to: to,
  };
}

/** As in the evaluator, `_` in the name stands for any character. */
function isUnder(vertex: Vertex, sourceName: string): boolean {
  return isLike(folderOf(vertex), `%${sourceName}%`);
}

function stagingFolder(sourceName: string, dag: Dag): string {
  return `models/${layerNamed('staging', dag).folders[0] ?? 'staging'}/${sourceName}/`;
}

function layerNamed(layer: string | undefined, { setup }: Dag) {
  return (
    setup.layers.find(({ name }) => name === layer) ?? {
      prefixes: [] as readonly string[],
      folders: [],
    }
  );
}

function fileOf({ path }: Vertex): string {
  return posix.basename(path);
}

function either(names: readonly string[]): string {
  return names.map(quoted).join(' or ');
}
