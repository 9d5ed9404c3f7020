import { z } from 'zod';
import type { Resource } from '../../project/resources/resource';
import type { Breach, CheckContext } from '../check';
import { parentModelsOf, parentsOf } from './graph';
import { doubtAbout, shape } from './shape';
import { nounOf } from './wording';

/** A breach at the `ref()` or `source()` that names a parent. */
export function atParent(
  resource: Resource,
  parent: Resource,
  message: string,
  { resources }: CheckContext,
): Breach {
  return { message, at: resources.mention(resource.id, parent.id), about: [parent.label] };
}

export function withoutParents(kind: 'seed' | 'source') {
  return shape({
    summary: `A model reads no ${kind}.`,
    on: 'model',
    parameters: z.object({}),
    passRestsOn: ['nodes'],
    check: (model, _, context) =>
      parentsOf(model, kind, context).map((parent) => {
        const message = `\`${model.label}\` reads the ${kind} \`${parent.label}\`, but may not read ${kind}s.`;
        return atParent(model, parent, message, context);
      }),
  });
}

export function onPublicModels<Kind extends 'exposure' | 'semantic_model'>(on: Kind) {
  return shape({
    summary: `Each ${nounOf(on)} rests only on public models.`,
    on,
    parameters: z.object({}),
    passRestsOn: ['nodes'],
    *check(resource: Resource, _, context) {
      for (const model of parentModelsOf(resource, context)) {
        const doubt = doubtAbout(model, 'config');
        const message = `\`${resource.label}\` rests on \`${model.label}\`, which is ${model.access}. It may rest only on public models.`;
        if (doubt) yield doubt;
        else if (model.access !== 'public') yield atParent(resource, model, message, context);
      }
    },
  });
}
