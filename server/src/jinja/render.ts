import { evaluate } from './evaluate';
import { Interpreter } from './interpreter';
import { plain } from './observe';
import type { RenderOptions } from './options';
import type { Rendered } from './rendered';
import { toRendered } from './source-map';
import type { Template } from './syntax';
import { TextBuilder } from './text';
import type { Runtime, Text, Value } from './values';

/** Renders a template. Throws a `JinjaError`; any other error of the host passes through. */
export function render(template: Template, options: RenderOptions): Rendered {
  return toRendered(textOf(template, options), template.span);
}

/** The value of a template that is a single `{{ expression }}`; the text of any other. */
export function renderNative(template: Template, options: RenderOptions): Value {
  const [only] = template.body;
  if (only?.kind !== 'print' || template.body.length > 1) return plain(textOf(template, options));
  const interpreter = new Interpreter(options, template.file);
  interpreter.mark(interpreter.root, only);
  return interpreter.guard(() => plain(evaluate(interpreter, only.value, interpreter.root)));
}

/** Runs `work` with an interpreter but no template, to call a macro from the host. */
export function withRuntime<T>(options: RenderOptions, work: (runtime: Runtime) => T): T {
  const interpreter = new Interpreter(options, '');
  return interpreter.guard(() => work(interpreter));
}

function textOf(template: Template, options: RenderOptions): Text {
  const interpreter = new Interpreter(options, template.file);
  const out = new TextBuilder();
  interpreter.guard(() => interpreter.run(template.body, interpreter.root, out));
  return out.build();
}
