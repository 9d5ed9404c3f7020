import type { RuleText } from '../rule';

export const migrationBreaksReader: RuleText = {
  name: 'migration_breaks_reader',
  severity: 'error',
  summary: 'An application migration drops, renames or narrows a column that is still read.',
  why:
    'The application deploys, its own tests pass, and the next load fails or fills the column ' +
    "with NULL. The finding lands on what still names the column or its table: a source's YAML, a " +
    "model, a SQL script outside dbt or a Debezium include list. It cites the migration's line. " +
    'Change the reader with the migration, or keep the old column until the reader has moved. SQL, ' +
    'Prisma, Knex, TypeORM, Rails, Django, Alembic and Laravel migrations are found anywhere in ' +
    'the repository, with no setting.',
  quiet:
    'A later migration puts the column back. The change is in a `down` half. The table is ' +
    'another one of the same name, or could be. The earlier type is not known, or the ' +
    "source's `data_type` already fits the narrower one.",
};
