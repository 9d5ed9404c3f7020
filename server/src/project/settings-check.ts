import { didYouMean } from '../text/nearest';
import { below } from './data';
import { ancestryOf, fieldsOf, type DomainTypes as Types } from './domain-types';
import type { ColumnSettings, Node, YamlPath } from './node';
import type { StatedSettings } from './node-settings';
import type { Project } from './project';
import type { Complaint, Settings } from './settings';

/** The names in valid settings that mean nothing in the project. */
export function checkNames(
  file: string,
  settings: Settings,
  project: Pick<Project, 'name' | 'nodes' | 'select' | 'exposures' | 'resources'>,
  declared: ReadonlySet<string>,
  statedOf: (node: Node) => StatedSettings,
): Complaint[] {
  const { resources } = project;
  const at = (...path: YamlPath['path']) => ({ file, path });
  const unknownModel = (name: string, where: YamlPath, part: Complaint['part']): Complaint[] =>
    declared.has(name)
      ? []
      : [{ at: where, part, message: `Unknown model "${name}".${didYouMean(name, declared)}` }];
  // A finding can also be about a layer, an exposure, a whole source, the project, a macro or a test.
  const isOtherSubject = (name: string) =>
    !declared.has(name) &&
    (name.startsWith('layer:') ||
      project.exposures().some((exposure) => exposure.name === name) ||
      project.nodes().some(({ sourceName }) => sourceName === name) ||
      name === project.name() ||
      (['macro', 'unit_test', 'semantic_model', 'test'] as const).some((kind) =>
        resources.ids(kind).some((id) => id.includes(name) && resources.get(id)?.label === name),
      ));

  return [
    ...Object.entries(settings.rules).flatMap(([rule, { select }]): Complaint[] => {
      const selected = select === undefined ? undefined : project.select(select);
      if (!selected || !('error' in selected)) return [];
      return [{ at: at('rules', rule, 'select'), part: 'value', message: selected.error }];
    }),
    ...settings.waivers.flatMap(({ model, rule }, place) =>
      // A migration can break a reader that is no node, and goes by its file's path.
      (rule === 'migration_breaks_reader' && /\/|\.(?:sql|json|ya?ml|properties)$/.test(model)) ||
      isOtherSubject(model)
        ? []
        : unknownModel(model, at('waivers', place, 'model'), 'value'),
    ),
    ...Object.keys(settings.types).flatMap((name) =>
      checkType(name, settings.types, at('types', name)),
    ),
    ...Object.keys(settings.models).flatMap((name) =>
      unknownModel(name, at('models', name), 'key'),
    ),
    ...project.nodes().flatMap((node) => {
      const stated = statedOf(node);
      const columns = (stated.settings?.columns ?? []).filter(
        (column) => node.own || column.at.file === file,
      );
      return [
        ...(node.own ? stated.complaints : []),
        ...columns.flatMap((column) => checkColumn(column, settings.types)),
      ];
    }),
  ];
}

function checkType(name: string, types: Types, at: YamlPath): Complaint[] {
  const { refines, ...others } = types[name] ?? {};
  const complain = (message: string): Complaint[] => [
    { at: below(at, 'refines'), part: 'value', message },
  ];
  if (refines !== undefined && !Object.hasOwn(types, refines)) {
    return complain(unknownType(refines, types));
  }
  if (ancestryOf(name, types).some((type) => types[type]?.refines === name))
    return complain(`"${name}" refines itself.`);
  const written = Object.keys(others).filter((key) => key !== 'fields');
  return unknownFields(written, name, types, at);
}

function checkColumn({ type, fields, at }: ColumnSettings, types: Types): Complaint[] {
  if (type === undefined || Object.hasOwn(types, type)) {
    return unknownFields(Object.keys(fields), type, types, at);
  }
  return [{ at: below(at, 'type'), part: 'value', message: unknownType(type, types) }];
}

function unknownType(name: string, types: Types): string {
  return `Unknown type "${name}".${didYouMean(name, Object.keys(types))}`;
}

function unknownFields(
  written: readonly string[],
  type: string | undefined,
  types: Types,
  at: YamlPath,
): Complaint[] {
  const known = fieldsOf(type, types);
  const cause = type === undefined ? 'the column has no type' : `"${type}" has no such field`;
  return written
    .filter((key) => !known.includes(key))
    .map((key) => ({
      at: below(at, key),
      part: 'key',
      message: `Unknown key "${key}": ${cause}.${didYouMean(key, known)}`,
    }));
}
