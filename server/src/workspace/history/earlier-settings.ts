import { isDeepStrictEqual } from 'node:util';
import { dump } from 'js-yaml';
import type { FileText } from '../../project/host';
import type { DataMap } from '../../project/node';
import { SETTINGS_FILE, settingsSchema, withoutEmptySections } from '../../project/settings';
import { readYaml } from '../../project/yaml-data';

/**
 * The `grainline.yml` of a baseline: the present one, with the `types` and `models` that it had
 * then. Those say what models mean, as tests do, so an edit to them is a change. If either side is
 * invalid it is the present one as it stands, so that a typo is none.
 */
export function earlierSettings(
  then: FileText | undefined,
  now: FileText | undefined,
): FileText | undefined {
  const [earlier, present] = [meaningIn(then), dataIn(now)];
  if (!earlier || !present || !isValid(present) || isDeepStrictEqual(earlier, meaningIn(now)))
    return now;
  return {
    text: dump(withoutEmptySections({ ...present, types: null, models: null, ...earlier })),
  };
}

/** Whether the earlier text says something of models that the present one cannot stand in for. */
export function losesMeaning(then: FileText | undefined, now: FileText | undefined): boolean {
  const earlier = meaningIn(then);
  return earlier !== undefined && !isDeepStrictEqual(earlier, meaningIn(now));
}

/** Undefined if those sections cannot be read, or are invalid. */
function meaningIn(settings: FileText | undefined): DataMap | undefined {
  const data = dataIn(settings);
  const meaning =
    data && withoutEmptySections({ types: data.types ?? null, models: data.models ?? null });
  return meaning && isValid(meaning) ? meaning : undefined;
}

function dataIn(settings: FileText | undefined): DataMap | undefined {
  const { data, fault } = readYaml(SETTINGS_FILE, { read: () => settings });
  return fault ? undefined : withoutEmptySections(data);
}

function isValid(data: DataMap): boolean {
  return settingsSchema.safeParse(data).success;
}
