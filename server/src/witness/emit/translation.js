import { coerce, commonTypeOf, elementOf, isList, isMoment, isNumber, listOf, NULL } from './types';
export function applyTranslation(translation, given) {
  const { operands, type } = conform(translation, given);
  const written = translation.write(operands, type);
  return typeof written === 'string' ? { text: `CAST(${written} AS ${type})`, type } : written;
}
/** The operands as the signature wants them, and the type of the result. */
export function conform(signature, given) {
  const kinds = given.map((_, index) => kindAt(signature, index));
  const shared = commonTypeOf(
    given.flatMap((value, index) => {
      if (kinds[index] === 'list' && isList(value.type))
        return { text: '', type: elementOf(value.type) };
      return kinds[index] === 'same' ? value : [];
    }),
  );
  const same =
    signature.gives === 'list' || kinds.includes('list') ? elementOf(listOf(shared)) : shared;
  const typeFor = (kind, { type, readsAs }) => {
    const likely = readsAs ?? type;
    switch (kind) {
      case 'number':
        return isNumber(likely)
          ? likely
          : likely === undefined || likely === 'BOOLEAN'
            ? 'BIGINT'
            : 'DOUBLE';
      case 'moment':
        return isMoment(likely) ? likely : 'TIMESTAMP';
      case 'same':
        return same;
      case 'list':
        return listOf(same);
      case 'addend':
      case 'base':
        return likely ?? 'BIGINT';
      case 'any':
        return type ?? 'VARCHAR';
      default:
        return kind;
    }
  };
  const operands = given.map((value, index) =>
    coerce(value, typeFor(kinds[index] ?? 'any', value)),
  );
  const alike = operands.filter((_, index) => kinds[index] === signature.gives);
  const found = alike.length > 0 ? { text: '', type: commonTypeOf(alike) } : NULL;
  return { operands, type: typeFor(signature.gives, found) };
}
export function kindAt({ takes }, index) {
  return takes[index] ?? takes.at(-1) ?? 'any';
}
/** Puts operands for `$1` to `$9`, and all of them for `$*`. Their own text is not searched. */
export function fill(template, operands) {
  return template.replaceAll(/\$([1-9*])/g, (_, place) =>
    place === '*' ? textsOf(operands).join(', ') : (operands[Number(place) - 1] ?? NULL).text,
  );
}
export function textsOf(values) {
  return values.map(({ text }) => text);
}
/** The template must hold none of the user's text. */
export function templated(operands, takes, gives, template) {
  return { operands, takes, gives, write: (values) => fill(template, values) };
}
const KINDS = {
  text: 'VARCHAR',
  int: 'BIGINT',
  real: 'DOUBLE',
  bool: 'BOOLEAN',
  date: 'DATE',
  stamp: 'TIMESTAMP',
  time: 'TIME',
  span: 'INTERVAL',
  texts: 'VARCHAR[]',
  ints: 'BIGINT[]',
  dates: 'DATE[]',
  stamps: 'TIMESTAMP[]',
  num: 'number',
  moment: 'moment',
  T: 'same',
  list: 'list',
  any: 'any',
};
/** Reads lines such as `lower lcase (text) text = lower($1)`. `text...` is one text or more. */
export function overloads(table) {
  return table
    .trim()
    .split('\n')
    .map((line) => {
      const [, names, parameters = '', result = '', template] =
        /^\s*(.+?) \((.*?)\) (\w+) = (.+)$/.exec(line) ?? [];
      const kindOf = (word) => {
        const kind = KINDS[word];
        if (!kind) throw new Error(`no such kind in: ${line}`);
        return kind;
      };
      if (!names || !template) throw new Error(`not an overload: ${line}`);
      const takes = (parameters.match(/\w+/g) ?? []).map(kindOf);
      const fits = (arity) =>
        parameters.endsWith('...') ? arity >= takes.length : arity === takes.length;
      return { names: names.split(' '), takes, gives: kindOf(result), fits, template };
    });
}
export function overloadOf(table, name, arity) {
  return table?.find(({ names, fits }) => fits(arity) && names.includes(name));
}
