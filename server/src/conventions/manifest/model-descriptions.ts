import { z } from 'zod';
import type { YamlPath } from '../../project/node';
import type { Breach, Check, CheckContext, Outcome } from '../check';
import { below } from '../../project/data';
import { multilinePattern } from '../pattern';
import { described } from '../shapes/description';
import { allOfKind } from '../shapes/graph';
import { atDescription } from '../shapes/places';
import { doubtAbout, row } from '../shapes/shape';

export const MODEL_DESCRIPTION_CHECKS: readonly Check[] = [
  row('MO019', 'check_column_descriptions_are_consistent', {
    summary: 'Columns of the same name have the same description in every model.',
    on: 'project',
    parameters: z.object({}),
    check: (_project, _, context) => conflicts(context),
  }),
  row('MO020', 'check_model_description_contains_regexp_pattern', {
    summary: "Each model's description matches a pattern.",
    on: 'model',
    parameters: z.object({ regexp_pattern: multilinePattern }),
    restsOn: ['description'],
    *check(model, { regexp_pattern: expected }) {
      if (expected.matches(model.description)) return;
      const message = `\`${model.label}\` needs a description that matches \`${expected.source}\`.`;
      yield { message, at: atDescription(model.at, model.description) };
    },
  }),
  row('MO021', 'check_model_description_populated', described('model')),
];

interface Wording {
  readonly model: string;
  readonly at: YamlPath;
}

function conflicts(context: CheckContext): Outcome[] {
  const byColumn = new Map<string, Map<string, Wording[]>>();
  const doubts: Outcome[] = [];
  for (const model of allOfKind('model', context)) {
    const doubt = doubtAbout(model, 'description');
    if (doubt) doubts.push(doubt);
    for (const { name, description, at } of doubt ? [] : model.columns) {
      const text = description.trim();
      if (text === '') continue;
      const byText = byColumn.get(name) ?? new Map<string, Wording[]>();
      const alike = byText.get(text) ?? [];
      alike.push({ model: model.label, at: below(at, 'description') });
      byColumn.set(name, byText.set(text, alike));
    }
  }
  const breaches = [...byColumn].flatMap(([name, byText]) =>
    departures(name, [...byText.values()]),
  );
  return breaches.length > 0 ? breaches : doubts.slice(0, 1);
}

/** The commonest wording is taken to be the right one. */
function departures(column: string, groups: readonly Wording[][]): Breach[] {
  const [commonest, ...others] = groups.toSorted((first, second) => second.length - first.length);
  const usual = commonest?.[0];
  if (!usual) return [];
  return others.flat().map(({ model, at }) => ({
    message: `Column \`${column}\` is described differently in \`${model}\` and in \`${usual.model}\`.`,
    at,
    about: [model, column],
    related: [{ at: usual.at, message: `Its description in \`${usual.model}\`.` }],
  }));
}
