import { posix } from 'node:path';
import { z } from 'zod';
import type { Resource } from '../../project/resources/resource';
import type { SubjectKind } from '../check';
import { type Pattern, pattern } from '../pattern';
import { shape } from './shape';

/** The resource's name matches the parameter `<kind>_name_pattern`. */
export function named<Kind extends SubjectKind>(on: Kind) {
  const key = `${on}_name_pattern`;
  const what = on === 'source' ? 'The table name' : `The ${on} name`;
  return shape({
    summary: `Each ${on}'s name matches a pattern.`,
    on,
    parameters: z.object({ [key]: pattern }),
    *check({ name }: Resource, values) {
      const names = values[key];
      if (names && !names.matches(name)) yield { message: mismatch(what, name, names) };
    },
  });
}

export function inNamedFile<Kind extends SubjectKind>(on: Kind) {
  return shape({
    summary: `Each ${on} is in a file whose name matches a pattern.`,
    on,
    parameters: z.object({ file_name_pattern: pattern }),
    *check({ path }: Resource, { file_name_pattern: names }) {
      const name = posix.basename(path);
      if (!names.matches(name)) yield { message: mismatch('The file name', name, names) };
    },
  });
}

export function mismatch(what: string, text: string, expected: Pattern): string {
  return `${what} \`${text}\` does not match \`${expected.source}\`.`;
}
