import { posix } from 'node:path';
import { z } from 'zod';
import type { Check } from '../check';
import { type Pattern, pattern } from '../pattern';
import { exactFileName, foldersOf, guideFileName, undocumented } from '../shapes/files';
import { inNamedFile } from '../shapes/names';
import { row } from '../shapes/shape';
import { oneOf } from '../shapes/wording';

export const MODEL_FILE_CHECKS: readonly Check[] = [
  row('MO023', 'check_model_documented_in_same_directory', {
    summary: 'Each model is described in the folder that holds its code.',
    on: 'model',
    parameters: z.object({}),
    breachRestsOn: ['properties'],
    check(model) {
      if (model.propertiesPath === undefined) return [undocumented(model)];
      const [actual, expected] = [posix.dirname(model.propertiesPath), posix.dirname(model.path)];
      if (actual === expected) return [];
      const message = `\`${model.label}\` is described in \`${actual}\`, and must be described beside its code, in \`${expected}\`.`;
      return [{ message, inYaml: true }];
    },
  }),
  row('MO024', 'check_model_directories', {
    summary: 'Each model below a folder is in one of certain sub-folders.',
    on: 'model',
    parameters: z.object({
      include: z
        .string()
        .transform((source) => source.trim().replace(/\/+$/, ''))
        .pipe(pattern),
      permitted_sub_directories: z.array(z.string()),
    }),
    *check({ label, path }, { include, permitted_sub_directories: permitted }) {
      const fault = folderFault(path, include, permitted);
      if (fault) yield { message: `\`${label}\` ${fault}.` };
    },
  }),
  row('MO025', 'check_model_file_name', inNamedFile('model')),
  row('MO026', 'check_model_property_file_location', {
    summary: 'Each model is described in a file that is named after it, or after its folder.',
    on: 'model',
    parameters: z.object({
      layout: z.enum(['per_directory', 'per_model']).default('per_directory'),
    }),
    breachRestsOn: ['properties'],
    check(model, { layout }) {
      const { name, path, propertiesPath } = model;
      if (propertiesPath === undefined) return [undocumented(model)];
      if (layout === 'per_model') return exactFileName(model, propertiesPath, `${name}.yml`);
      const parts = foldersOf(path)
        .slice(1)
        .flatMap((folder) => LAYERS.get(folder) ?? folder);
      return guideFileName(model, propertiesPath, parts.join('_'));
    },
  }),
  row('MO051', 'check_model_has_properties_file', {
    summary: 'Each model has an entry in a properties file.',
    on: 'model',
    parameters: z.object({}),
    breachRestsOn: ['properties'],
    check: (model) => (model.propertiesPath === undefined ? [undocumented(model)] : []),
  }),
];

/** How a layer's folder appears in a file's name. */
const LAYERS = new Map([
  ['staging', ['stg']],
  ['intermediate', ['int']],
  ['marts', []],
]);

function folderFault(
  path: string,
  parent: Pattern,
  permitted: readonly string[],
): string | undefined {
  const match = parent.prefix(path);
  if (!match) return undefined;
  const [folder, file] = path
    .slice(match.end + 1)
    .split('/')
    .filter(Boolean);
  if (folder === undefined) {
    return `has a path that \`${parent.source}\` matches in full. \`include\` must match only the parent folder`;
  }
  const top = path.slice(0, match.end);
  if (file === undefined)
    return `is directly in \`${top}\`, and must be in ${oneOf(permitted)} below it`;
  if (permitted.includes(folder)) return undefined;
  return `is in the folder \`${folder}\`, but \`${top}\` may hold only ${oneOf(permitted)}`;
}
