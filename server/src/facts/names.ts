/** Finds columns as YAML and configs name them: in any case, and perhaps in quotes. */
export function columnFinder<Named extends { readonly name: string }>(
  columns: readonly Named[],
): (name: string) => Named | undefined {
  let byName: Map<string, Named> | undefined;
  return (name) => {
    if (!byName) {
      byName = new Map();
      for (const column of columns.toReversed()) byName.set(column.name.toLowerCase(), column);
    }
    return byName.get(unquoted(name).toLowerCase());
  };
}

export function unquoted(name: string): string {
  const trimmed = name.trim();
  const [first, last] = [trimmed[0], trimmed.at(-1)];
  const inQuotes = trimmed.length > 2 && (first === '"' || first === '`') && first === last;
  return inQuotes ? trimmed.slice(1, -1) : trimmed;
}

/** Whether its name says that a column identifies something. */
export function isNamedAsId(name: string): boolean {
  return /(?:^|_)(?:id|ids|key|sk|pk|fk|uuid|guid|number)$/i.test(name) || /[a-z]I[Dd]$/.test(name);
}

/** Whether a name says that a column divides time or data sources, which rarely follow from an id. */
export function isNamedAsDimension(name: string): boolean {
  return isNamedAsPeriod(name) || isNamedAsSource(name);
}

export function isNamedAsSource(name: string): boolean {
  return /(?:^|_)(?:data_source|source_(?:relation|system|project)|tenant|tenant_id)$/i.test(name);
}

/** Whether it says which of several stacked tables a row came from, as `union_relations` does. */
export function isNamedAsUnionTag(name: string): boolean {
  return /^_dbt_source_/i.test(name);
}

/** Whether it names whose row this is, among the parties that share a table. */
export function isNamedAsOwner(name: string): boolean {
  return /^(?:tenant|org|organi[sz]ation|workspace|company|merchant|operator|participant)_id$/i.test(
    name,
  );
}

/** Whether it is the id of the thing that a table is named for: `shop_order_id` in `stg_orders`. */
export function isOwnId(name: string, table: string): boolean {
  if (!isNamedAsId(name)) return false;
  const subject = wordsOf(name).slice(0, -1);
  const noun = wordsOf(table).at(-1);
  if (subject.some((word) => RELATIVES.has(word))) return false;
  if (/_pk$/i.test(name)) return true;
  const last = subject.at(-1);
  return (
    last === undefined ||
    [last, `${last}s`, `${last}es`, last.replace(/y$/, 'ies')].includes(noun ?? '')
  );
}

/** With such a word, an id points at another row of the same table. */
const RELATIVES = new Set(
  `parent root master main primary original previous prior next related source target from to
  manager referrer referring`.split(/\s+/),
);

export function isNamedAsPeriod(name: string): boolean {
  return /^(?:[a-z]+_)?(?:day|week|month|year|quarter|period|hour|date|on)$/i.test(name);
}

export function isNamedAsTransaction(name: string): boolean {
  return /(?:^|_)(?:tx|txn|transaction)_(?:id|hash)$/i.test(name);
}

/** Whether a name says that a column sorts rows into a few kinds. */
export function isNamedAsCategory(name: string): boolean {
  return (
    isNamedAsEventKind(name) ||
    /^(?:status|category|country|region|currency|channel|warehouse)$/i.test(name)
  );
}

/** Unlike other names and types, that of an event describes no id beside it. */
export function isNamedAsEventKind(name: string): boolean {
  return /^event_(?:name|type)$/i.test(name);
}

export function isNamedAsInstant(name: string): boolean {
  return /(?:_at|_ts|time|timestamp|_utc|timestamp_ms|modstamp|^created|^updated|(?:created|updated|modified)_on)$/i.test(
    name,
  );
}

const TIME_WORDS = new Set('at on date day time timestamp datetime ts dt hour minute'.split(' '));

export function isNamedAsTime(name: string): boolean {
  return wordsOf(name).some((word) => TIME_WORDS.has(word));
}

const PLAIN_WORDS = /^[a-z\d]+(?:_[a-z\d]+)*$/;

export function wordsOf(name: string): string[] {
  if (PLAIN_WORDS.test(name)) return name.split('_');
  return name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u)
    .filter(Boolean);
}
