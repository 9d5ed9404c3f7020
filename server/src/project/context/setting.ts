import { asString } from '../../jinja/convert';
import { JinjaError } from '../../jinja/errors';
import { parseTemplate } from '../../jinja/parse';
import { toStr } from '../../jinja/print';
import { render, renderNative } from '../../jinja/render';
import type { Expression } from '../../jinja/syntax';
import { type Filter, type Globals, JinjaObject, type Value } from '../../jinja/values';
import { HOLE } from '../../text/span';
import type { Data } from '../node';
import { baseContext } from './base-context';
import { FILTERS } from './context';
import { toData } from './data';
import { pure, requireString } from './objects';
import type { SettingScope } from './scope';
import { targetValue } from './target';
import { hasJinja, Variables } from './variables';

/** The value of a YAML string that may hold Jinja; undefined if it is unknown or fails. */
export function renderSetting(text: string, scope: SettingScope): Data | undefined {
  if (!hasJinja(text)) return text;
  return unlessFailing(() => {
    const marked: Marked[] = [];
    const filters = new Map(FILTERS);
    for (const [name, convert] of CONVERSIONS) filters.set(name, marker(convert, marked));
    const value = renderNative(parseTemplate(text, FILE), { globals: globalsOf(scope), filters });
    // A conversion applies only to a value that is the template's whole output.
    const output = value instanceof Marked ? value.text : asString(value);
    const whole = value instanceof Marked ? value : marked.findLast((each) => each.text === output);
    return whole ? whole.convert() : toData(value);
  });
}

/** A description with its `doc()` blocks filled in; the text itself if it cannot be rendered. */
export function renderDescription(text: string, scope: SettingScope): string {
  if (!hasJinja(text)) return text;
  const rendered = unlessFailing(() =>
    render(parseTemplate(text, FILE), { globals: globalsOf(scope), filters: FILTERS }),
  );
  return rendered?.holes.length === 0 ? rendered.text : text;
}

const FILE = '<setting>';

function unlessFailing<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof JinjaError) return undefined;
    throw error;
  }
}

function globalsOf(scope: SettingScope): Globals {
  let variables: Variables | undefined;
  const globals: Globals = (name) => {
    switch (name) {
      case 'var':
        return (variables ??= new Variables((key) => scope.variable(key), globals));
      case 'target':
        return targetValue(scope.target(), scope.projectName?.());
      case 'project_name':
        return scope.projectName?.();
      case 'doc':
        return pure(name, ['first', 'second'], ([first, second]) => {
          const block = requireString(second ?? first, 'The name in doc()');
          const body = scope.doc(block, second === undefined ? undefined : asString(first));
          if (body === undefined) throw new JinjaError(`There is no docs block '${block}'`);
          return body;
        });
      default:
        return baseContext(name, scope.now);
    }
  };
  return globals;
}

type Conversion = (text: string) => Data | undefined;

/** As in dbt, a filtered value is text until the template ends: `False | as_bool` is true. */
class Marked extends JinjaObject {
  readonly typeName = 'str';

  constructor(
    readonly text: string,
    readonly convert: () => Data | undefined,
  ) {
    super();
  }
  override print(): string {
    return this.text;
  }
  override truth(): boolean {
    return this.text !== '';
  }
  override equals(other: Value): boolean {
    return this.text === (other instanceof Marked ? other.text : asString(other));
  }
}

function marker(convert: Conversion, made: Marked[]): Filter {
  return (subject) => {
    const text = toStr(subject);
    if (text.includes(HOLE)) return subject;
    const marked = new Marked(text, () => convert(text));
    made.push(marked);
    return marked;
  };
}

const only = (type: 'boolean' | 'number') => (text: string) => {
  const data = pythonLiteral(text);
  return typeof data === type ? data : undefined;
};

const CONVERSIONS = new Map<string, Conversion>([
  ['as_text', (text) => text],
  ['as_bool', only('boolean')],
  ['as_number', only('number')],
  ['as_native', pythonLiteral],
]);

/** What the text means as a Python literal, or else the text. */
function pythonLiteral(text: string): Data | undefined {
  const source = `{{ ${text} }}`;
  const isLiteral = (expression: Expression): boolean => {
    switch (expression.kind) {
      case 'constant':
        // Jinja has these spellings, and Python does not.
        return !/^(true|false|none)$/.test(source.slice(expression.start, expression.end));
      case 'negate':
      case 'plus':
        return isLiteral(expression.operand);
      case 'list':
      case 'tuple':
        return expression.items.every(isLiteral);
      case 'dict':
        return expression.entries.flat().every(isLiteral);
      default:
        return false;
    }
  };
  const data = unlessFailing(() => {
    const template = parseTemplate(source, FILE);
    const [first, ...rest] = template.body;
    if (first?.kind !== 'print' || rest.length > 0 || !isLiteral(first.value)) return undefined;
    return toData(renderNative(template, { globals: () => undefined }));
  });
  return data === undefined ? text : data;
}
