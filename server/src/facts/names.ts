/** Finds columns as YAML and configs name them: in any case, and perhaps in quotes. */
export function columnFinder<Named extends { readonly name: string }>(
  columns: readonly Named[],
): (name: string) => Named | undefined {
  const byName = new Map<string, Named>();
  for (const column of columns.toReversed()) byName.set(column.name.toLowerCase(), column);
  return (name) => byName.get(unquoted(name).toLowerCase());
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
