import { z } from 'zod';
import { counted } from '../../../../shared/src/counted';
import type { Resource } from '../../project/resources/resource';
import type { SubjectKind } from '../check';
import { atDescription } from './places';
import { shape } from './shape';
import { nounOf } from './wording';

/** The resource has a description. */
export function described<Kind extends SubjectKind>(on: Kind) {
  return shape({
    summary: `Each ${nounOf(on)} has a description.`,
    on,
    parameters: descriptionParameters,
    restsOn: ['description'],
    *check(resource: Resource, { min_description_length: least }) {
      const fault = descriptionFault(resource.description, least);
      if (!fault) return;
      yield {
        message: `\`${resource.label}\` ${fault}.`,
        at: atDescription(resource.at, resource.description),
      };
    },
  });
}

export const descriptionParameters = z.object({
  min_description_length: z.int().positive().optional(),
});

/** Why a description does not count, as a predicate: "has no description". */
export function descriptionFault(description: string, least?: number): string | undefined {
  const text = description.trim();
  if (text === '') return 'has no description';
  if (PLACEHOLDERS.has(text.toLowerCase())) return `has only \`${text}\` for a description`;
  const [length, needed] = [Array.from(text).length, least ?? DEFAULT_LENGTH];
  if (length >= needed) return undefined;
  return `has a description of ${counted(length, 'character')}, and needs at least ${needed}`;
}

const DEFAULT_LENGTH = 4;
const PLACEHOLDERS = new Set(['none', 'null', 'n/a']);
