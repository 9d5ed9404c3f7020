import type { SettingScope } from './context/scope';
import { renderSetting } from './context/setting';
import { isList, isMap } from './data';
import type { Data, DataMap } from './node';

/** Renders the Jinja in a YAML value. What cannot be rendered is undefined, or left out of a map. */
export type Evaluate = (value: Data | undefined) => Data | undefined;

export function hasJinja(text: string): boolean {
  return text.includes('{{') || text.includes('{%') || text.includes('{#');
}

export function evaluator(renderText: (text: string) => Data | undefined): Evaluate {
  return function evaluate(value): Data | undefined {
    if (typeof value === 'string') return hasJinja(value) ? renderText(value) : value;
    if (isList(value)) {
      const items = value.map(evaluate);
      return items.every((item) => item !== undefined) ? items : undefined;
    }
    if (!isMap(value)) return value;
    const fields = Object.entries(value).map(([key, field]) => [key, evaluate(field)] as const);
    return Object.fromEntries(fields.filter(([, field]) => field !== undefined));
  };
}

/** Whether rendering keeps all of a value. */
export function isRenderable(value: Data | undefined, evaluate: Evaluate): boolean {
  if (typeof value === 'string') return evaluate(value) !== undefined;
  if (!isList(value) && !isMap(value)) return true;
  return Object.values(value).every((part) => isRenderable(part, evaluate));
}

/** For values that are read before a target is known: paths, a profile's name and its type. */
export function earlyEvaluator(vars: DataMap = {}, now = 0): Evaluate {
  const scope: SettingScope = {
    now,
    target: () => ({}),
    variable: (name) => (Object.hasOwn(vars, name) ? vars[name] : undefined),
    doc: () => undefined,
  };
  return evaluator((text) => renderSetting(text, scope));
}
