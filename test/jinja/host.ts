import { splitBlocks } from '../../server/src/jinja/blocks';
import { JinjaError } from '../../server/src/jinja/errors';
import { Macro } from '../../server/src/jinja/macro';
import type { RenderOptions } from '../../server/src/jinja/options';
import { parseTemplate } from '../../server/src/jinja/parse';
import { toStr } from '../../server/src/jinja/print';
import { render } from '../../server/src/jinja/render';
import type { Rendered } from '../../server/src/jinja/rendered';
import { RETURN } from '../../server/src/jinja/return';
import { NativeFunction, Unknown, UnknownItems, type Value } from '../../server/src/jinja/values';
import { HOLE } from '../../server/src/text/span';

export interface Setting extends Omit<RenderOptions, 'globals'> {
  readonly macros?: string;
  readonly values?: Record<string, Value>;
}

/** Renders with a small host: `u` is unknown and `some` is `['a', 'b']` plus an unknown rest. */
export function run(source: string, setting: Setting = {}): Rendered {
  const names = new Map<string, Value>(
    Object.entries({
      u: new Unknown('needs a warehouse'),
      some: ['a', 'b', new UnknownItems('more columns')],
      ref: new NativeFunction('ref', ({ args }) => toStr(args[0] ?? null)),
      return: RETURN,
      raise: new NativeFunction('raise', () => {
        throw new JinjaError('raised', 'raised');
      }),
      ...setting.values,
    }),
  );
  const globals = (name: string) => names.get(name);
  for (const block of splitBlocks(setting.macros ?? '', '/macros.sql', ['macro']).blocks) {
    names.set(block.name, new Macro(block.macro(), globals));
  }
  return render(parseTemplate(source, '/model.sql'), { ...setting, globals });
}

/** The rendered text, with `?` for each hole. */
export function text(source: string, setting?: Setting): string {
  return run(source, setting).text.replaceAll(HOLE, '?');
}

export function failure(source: string, setting?: Setting): JinjaError {
  try {
    run(source, setting);
  } catch (error) {
    if (error instanceof JinjaError) return error;
    throw error;
  }
  throw new Error('the template rendered');
}
