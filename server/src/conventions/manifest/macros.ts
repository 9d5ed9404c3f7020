import { posix } from 'node:path';
import { z } from 'zod';
import { counted } from '../../../../shared/src/counted';
import type { Check } from '../check';
import { withFewLines, withoutPattern } from '../shapes/code';
import { limit } from '../shapes/counts';
import { described, descriptionFault, descriptionParameters } from '../shapes/description';
import { exactFileName, foldersOf, guideFileName, undocumented } from '../shapes/files';
import { named } from '../shapes/names';
import { inEntry } from '../shapes/places';
import { withMetaKeys } from '../shapes/required';
import { row } from '../shapes/shape';
import { isUsed } from './macro-use';

export const MACRO_CHECKS: readonly Check[] = [
  row('MA001', 'check_macro_arguments_description_populated', {
    summary: 'A macro that describes any of its arguments describes them all.',
    on: 'macro',
    parameters: descriptionParameters,
    restsOn: ['properties'],
    breachRestsOn: ['description'],
    *check(macro, { min_description_length: least }) {
      if (macro.arguments.length === 0) return;
      for (const name of macro.parameters) {
        const entry = macro.arguments.find((argument) => argument.name === name);
        const fault = entry ? descriptionFault(entry.description, least) : 'is not in `arguments`';
        if (!fault) continue;
        const message = `Argument \`${name}\` of \`${macro.label}\` ${fault}.`;
        yield { message, at: entry?.at ?? inEntry(macro), about: [name] };
      }
    },
  }),
  row('MA002', 'check_macro_code_does_not_contain_regexp_pattern', withoutPattern('macro')),
  row('MA003', 'check_macro_description_populated', described('macro')),
  row('MA004', 'check_macro_has_meta_keys', withMetaKeys('macro')),
  row('MA005', 'check_macro_is_used', {
    summary: 'Each macro is called by something, or overrides one that dbt calls.',
    on: 'macro',
    parameters: z.object({}),
    *check(macro, _, context) {
      const used = isUsed(macro, context);
      if (used === true) return;
      yield used || { message: `No model, test, hook or other macro calls \`${macro.label}\`.` };
    },
  }),
  row('MA006', 'check_macro_max_number_of_arguments', {
    summary: 'A macro takes at most a number of arguments.',
    on: 'macro',
    parameters: z.object({ max_number_of_arguments: limit(4) }),
    *check({ label, parameters }, { max_number_of_arguments: most }) {
      if (parameters.length <= most) return;
      const taken = counted(parameters.length, 'argument');
      yield { message: `\`${label}\` takes ${taken}. The limit is ${most}.` };
    },
  }),
  row('MA007', 'check_macro_max_number_of_lines', withFewLines('macro')),
  row('MA008', 'check_macro_name_matches_file_name', {
    summary: 'Each macro is in a file of the same name.',
    on: 'macro',
    parameters: z.object({}),
    *check({ name, label, path }) {
      const [file, expected] = [posix.parse(path), name.replace(/^test_/, '')];
      if (file.name === expected) return;
      yield { message: `\`${label}\` is in \`${file.base}\`, and must be in \`${expected}.sql\`.` };
    },
  }),
  row('MA009', 'check_macro_names', named('macro')),
  row('MA010', 'check_macro_property_file_location', {
    summary: "Each macro is described in a file that is named after the macro's folder.",
    on: 'macro',
    parameters: z.object({}),
    breachRestsOn: ['properties'],
    check(macro) {
      const { propertiesPath } = macro;
      const [top, ...folders] = foldersOf(macro.path);
      if (propertiesPath === undefined) return [undocumented(macro)];
      if (top === 'tests') return [];
      return folders.length === 0
        ? exactFileName(macro, propertiesPath, '_macros.yml')
        : guideFileName(macro, propertiesPath, `_${folders.join('_')}`);
    },
  }),
];
