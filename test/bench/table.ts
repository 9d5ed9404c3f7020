export type Row = Readonly<Record<string, string | number>>;

/** As Markdown, ready for the docs. */
export function printTable(rows: readonly Row[]): void {
  const headings = Object.keys(rows[0] ?? {});
  const cell = (value: string | number) => value.toLocaleString('en-US');
  const lines = [
    headings,
    headings.map(() => '---'),
    ...rows.map((row) => headings.map((heading) => cell(row[heading]))),
  ];
  console.log(lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n'));
}

export function percent(part: number, whole: number): string {
  return whole === 0 ? '-' : `${((100 * part) / whole).toFixed(1)}%`;
}
