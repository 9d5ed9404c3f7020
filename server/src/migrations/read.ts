import { piecesOf, type Language } from './code/pieces';
import { Script } from './code/script';
import { readAlembic } from './frameworks/alembic';
import { readDjango, type DjangoApp } from './frameworks/django';
import { readKnex } from './frameworks/knex';
import { readLaravel } from './frameworks/laravel';
import { readRails } from './frameworks/rails';
import { readTypeOrm } from './frameworks/typeorm';
import { MigrationBuilder, type Migration } from './operation';
import { readSqlMigration } from './sql/migration';

export const TOOLS = [
  'SQL',
  'Prisma',
  'Knex',
  'TypeORM',
  'Rails',
  'Django',
  'Alembic',
  'Laravel',
] as const;
/** `Other` is a tool that is recognised and not read. */
export type Tool = (typeof TOOLS)[number] | 'Other';

/** Django's migrations are read in order, with one `app`. */
export function readMigration(tool: Tool, text: string, app?: DjangoApp): Migration {
  if (tool === 'SQL' || tool === 'Prisma') return readSqlMigration(text);
  if (tool === 'Other') return unreadMigration(text, 'its migration tool is not supported');
  const { language, read } = FRAMEWORKS[tool];
  const code = piecesOf(text, language);
  if ('fault' in code)
    return unreadMigration(text, 'a string or bracket is not closed', code.fault);
  const script = new Script(text, language, code);
  read(script, app ?? { label: '', models: new Map() });
  return script.found;
}

export function unreadMigration(text: string, reason: string, offset = 0): Migration {
  const found = new MigrationBuilder();
  found.skip({ start: offset, end: offset }, text, reason);
  return found;
}

/** Undefined for a file of a migrations folder that is no migration, such as a helper. */
export function toolOf(path: string, text: string): Tool | undefined {
  if (/\.sql$/i.test(path)) return /\/[^/]+\/migration\.sql$/.test(path) ? 'Prisma' : 'SQL';
  if (SCRIPT.test(path) && !/\bup\s*[=:(]/.test(text)) return undefined;
  return MARKS.find(([extension, mark]) => extension.test(path) && mark.test(text))?.[2];
}

const SCRIPT = /\.[cm]?[jt]s$/;
const MARKS: readonly (readonly [extension: RegExp, mark: RegExp, Tool])[] = [
  [SCRIPT, /\bMigrationInterface\b|\bqueryRunner\b/, 'TypeORM'],
  [SCRIPT, /\b(queryInterface|pgm|Kysely|addSql)\b/, 'Other'],
  [SCRIPT, /knex|\.schema\b|\.raw\(/i, 'Knex'],
  [/\.rb$/, /<\s*[\w:]*Migration\b/, 'Rails'],
  [/\.rb$/, /\bSequel\.migration\b/, 'Other'],
  [/\.py$/, /^class Migration\(/m, 'Django'],
  [/\.py$/, /^def upgrade\(/m, 'Alembic'],
  [/\.php$/, /\bextends\s+[\w\\]*\bMigration\b/, 'Laravel'],
  [/\.php$/, /\bextends\s+AbstractMigration\b/, 'Other'],
  [
    /\.(xml|ya?ml|json)$/,
    /\bchangeSet\b[^]*\b(create|drop|rename|add|modify)(Table|Column|DataType)\b/,
    'Other',
  ],
  [/\.(cs|exs|go)$/, /\b(MigrationBuilder|Ecto\.Migration|goose\.Add)/, 'Other'],
];

const FRAMEWORKS: Record<
  Exclude<Tool, 'SQL' | 'Prisma' | 'Other'>,
  { readonly language: Language; readonly read: (script: Script, app: DjangoApp) => void }
> = {
  Knex: { language: 'javascript', read: readKnex },
  TypeORM: { language: 'javascript', read: readTypeOrm },
  Rails: { language: 'ruby', read: readRails },
  Django: { language: 'python', read: readDjango },
  Alembic: { language: 'python', read: readAlembic },
  Laravel: { language: 'php', read: readLaravel },
};
