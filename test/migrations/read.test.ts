import { describe, expect, it } from 'vitest';
import { tableText } from '../../server/src/migrations/operation';
import { inRunningOrder, runsBackwards } from '../../server/src/migrations/order';
import { readMigration, toolOf } from '../../server/src/migrations/read';
import { replay } from '../../server/src/migrations/replay';

/** What these migrations leave lost, and what of them was not read. */
function lost(extension: string, ...texts: string[]): string[] {
  const app = { label: 'shop', models: new Map() };
  const history = texts.map((text, index) => {
    const file = `/m/${index}.${extension}`;
    const tool = toolOf(file, text);
    if (!tool) throw new Error(`no tool for ${text}`);
    return { file, migration: readMigration(tool, text, app) };
  });
  const losses = replay(history).flatMap(({ table, gone, losses }) =>
    (gone ? [['', gone] as const] : [...losses]).map(([column, loss]) => {
      const to =
        loss.kind === 'dropped' ? '' : ` ${loss.kind === 'renamed' ? loss.to : loss.to.shown}`;
      return `${tableText(table)}${column && `.${column}`} ${loss.kind}${to}`;
    }),
  );
  const unread = history.flatMap(({ migration }) =>
    migration.unread.map(({ reason }) => `? ${reason}`),
  );
  return [...losses, ...unread];
}

describe('SQL', () => {
  const table =
    'create table t (a varchar(50) not null, b bigint, c numeric(10,2), primary key (b));\n';
  it.for<[string, ...string[]]>([
    [
      'alter table if exists only s.t drop column if exists a cascade, drop b',
      's.t.a dropped',
      's.t.b dropped',
    ],
    ['ALTER TABLE "T" RENAME COLUMN "A" TO "z"', 'T.a renamed z'],
    ['alter table t rename a to z; alter table t rename z to y', 't.a renamed y', 't.z renamed y'],
    ['alter table t rename a to z; alter table t rename z to a', 't.z renamed a'],
    ['alter table t drop a; alter table t add a mood not null'],
    ['alter table t rename to u', 't renamed u'],
    ['rename table `t` to `u`', 't renamed u'],
    ['alter table t set schema old', 't renamed old.t'],
    ['alter table t rename to u; create view t as select * from u'],
    ['drop table if exists a, s.b cascade', 'a dropped', 's.b dropped'],
    ['alter table t drop constraint c, drop index i, drop primary key, alter a drop not null'],
    ['alter table t drop key', 't.key dropped'],
    [
      'alter table [dbo].[t] drop column [a], b\nGO\ndrop table u',
      'dbo.t.a dropped',
      'dbo.t.b dropped',
      'u dropped',
    ],
    ["exec sp_rename 'dbo.t.a', 'z', 'COLUMN'", 'dbo.t.a renamed z'],
    ['set search_path to app, public; drop table t', 'app.t dropped'],
    [
      `${table}alter table t alter a type varchar(10) using left(a, 10)`,
      't.a narrowed varchar(10)',
    ],
    [`${table}alter table t modify b int unsigned not null`, 't.b narrowed int'],
    [`${table}alter table t alter column c decimal(10,1) null`, 't.c narrowed decimal(10, 1)'],
    [`${table}alter table t change a a varchar(5)`, 't.a narrowed varchar(5)'],
    [`${table}alter table t alter a set data type text, alter c type numeric(14,4)`],
    [`${table}alter table t alter a type varchar(9); alter table t alter a type varchar(50)`],
    ['alter table t alter a type varchar(10)'],
    [`${table}create table if not exists t (b bigint)`],
    [
      `${table}create table n (a text, b bigint); drop table t; alter table n rename to t`,
      't.c dropped',
      'n renamed t',
    ],
    [`${table}drop table t; create table t as select * from u`],
    ["-- drop table t\n/* drop table t; */ insert into log values ('x; drop table t')"],
    ['-- migrate:up\nalter table t add a int;\n-- migrate:down\nalter table t drop a;'],
    ['-- +goose Down\ndrop table t;\n-- +goose Up\ndrop table u;', 'u dropped'],
    ['--changeset a:1\nalter table t add a int;\n--rollback alter table t drop a;'],
    ['create procedure p() begin select 1; drop table t; end;', '? a block of code changes tables'],
    [
      'alter table t drop a; do $$ begin alter table t add a int; end $$',
      '? a block of code changes tables',
    ],
    ['alter tabel t drop a; drop table u', 'u dropped', '? the statement cannot be parsed'],
    ["insert into t values ('a", '? a string is never closed'],
  ])('%s', ([sql, ...expected]) => expect(lost('sql', sql)).toEqual(expected));
});

it('reads Knex', () => {
  const text = `
    const TABLE = 'orders';
    function undo(knex) { return knex.schema.dropTable('kept'); }
    const tidy = async (knex) => { await knex.raw('ALTER TABLE ' + 'users DROP COLUMN age'); };
    exports.up = async function (knex) {
      // table.dropColumn('comment')
      console.log("t.dropColumn('string')", /['(]/);
      await knex.schema.createTable('notes', t => { t.string('body'); });
      await knex.schema.withSchema('app').alterTable(TABLE, (t) => {
        t.dropColumns('a', 'b');
        t.renameColumn('c', 'd');
      }).dropTable('old');
      await knex.schema.table('notes', function (t) { t.string('body', 20).notNullable().alter(); });
      await tidy(knex);
    };
    exports.down = (knex) => undo(knex);`;
  expect(lost('js', text)).toEqual([
    'notes.body narrowed varchar(20)',
    'app.orders.a dropped',
    'app.orders.b dropped',
    'app.orders.c renamed d',
    'app.old dropped',
    'users.age dropped',
  ]);
  const computed =
    'export const up = (knex) => knex.schema.dropTable(name())\nexport const down = (knex) => knex.schema.dropTable("t")';
  expect(lost('ts', computed)).toEqual(['? a name in `dropTable` is computed']);
});

it('reads TypeORM', () => {
  const text = `
    export class Tidy1 implements MigrationInterface {
      public async up(queryRunner: QueryRunner): Promise<void> {
        await queryRunner.query(\`ALTER TABLE "t" DROP COLUMN "a"\`);
        await queryRunner.query("ALTER TABLE \\"t\\" DROP COLUMN \\"e\\"");
        await queryRunner.dropColumns('t', ['b']);
        await queryRunner.renameColumn('t', 'c', 'd');
        await queryRunner.addColumn('t', new TableColumn({ name: 'n', type: 'text' }));
        await queryRunner.changeColumn('t', 'n', new TableColumn({ name: 'n', type: 'varchar', length: '8' }));
      }
      public async down(queryRunner: QueryRunner): Promise<void> { await queryRunner.dropTable('t'); }
    }`;
  expect(lost('ts', text)).toEqual([
    't.a dropped',
    't.e dropped',
    't.b dropped',
    't.c renamed d',
    't.n narrowed varchar(8)',
  ]);
});

it('reads Rails', () => {
  const text = `
class Tidy < ActiveRecord::Migration[7.1]
  def change
    create_table :t do |t|
      t.text :body, null: false
    end
    # remove_column :t, :comment
    say "remove_column :t, :string"
    safety_assured { remove_column :t, :a, :string }
    remove_reference :t, :owner,
      polymorphic: true
    change_table(:t) do |t|
      t.rename :c, :d
      t.change :body, :string, limit: 9
    end
    reversible do |dir|
      dir.up do
        execute <<~SQL.squish
          ALTER TABLE u DROP COLUMN x; -- it's gone
        SQL
      end
      dir.down { drop_table :kept }
      dir.down do
        drop_table :kept
      end
    end
    rename_table "v", "w" if table_exists?(:v)
  end

  def down
    drop_table :t
  end
end`;
  expect(lost('rb', text)).toEqual([
    't.a dropped',
    't.owner_id dropped',
    't.owner_type dropped',
    't.c renamed d',
    't.body narrowed varchar(9)',
    'u.x dropped',
    'v renamed w',
  ]);
});

it('reads Django, with the names that earlier migrations gave', () => {
  const migration = (operations: string) =>
    `class Migration(migrations.Migration):\n    operations = [${operations}]\n`;
  const first = migration(`
    migrations.CreateModel(name='Order', fields=[
      ('buyer', models.ForeignKey(to='shop.Buyer')),
      ('note', models.CharField(max_length=90)),
      ('code', models.TextField(db_column='ref')),
      ('tags', models.ManyToManyField(to='shop.Tag')),
    ]),
    migrations.CreateModel('Buyer', [], options={'db_table': 'buyers'}),`);
  const second = migration(`
    migrations.RemoveField(model_name='order', name='buyer'),
    migrations.RemoveField('order', 'tags'),
    migrations.RenameField('order', 'code', 'reference'),
    migrations.AlterField('order', 'note', models.CharField(max_length=9)),
    migrations.RenameModel('Buyer', 'Client'),
    migrations.RenameField(model_name='client', old_name='a', new_name='b'),
    migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel('Order')]),
    migrations.RunSQL('drop table old', reverse_sql='drop table kept'),`);
  expect(lost('py', first, second)).toEqual([
    'shop_order.buyer_id dropped',
    'shop_order.note narrowed varchar(9)',
    'buyers.a renamed b',
    'old dropped',
  ]);
});

it('reads Alembic', () => {
  const text = `"""op.drop_table('docstring')"""
def upgrade() -> None:
    op.drop_column('t', 'a', schema='app')
    with op.batch_alter_table("u") as batch:
        batch.drop_column("b")
        batch.alter_column("c", new_column_name="d")
    op.alter_column('u', 'n', existing_type=sa.Text(), type_=sa.String(length=5))
    op.execute(sa.text("alter table v "
                       "drop column x"))

def downgrade():
    op.drop_table('u')
`;
  expect(lost('py', text)).toEqual([
    'app.t.a dropped',
    'u.b dropped',
    'u.c renamed d',
    'u.n narrowed varchar(5)',
    'v.x dropped',
  ]);
});

it('reads Laravel', () => {
  const text = `<?php
return new class extends Migration {
    public function up(): void
    {
        Schema::create('t', function (Blueprint $table) { $table->id(); $table->string('n'); });
        Schema::table('t', function (Blueprint $table) {
            # $table->dropColumn('comment');
            $table->dropColumn(['a', 'b']);
            $table->dropForeign(['kept']);
            $table->dropSoftDeletes();
            $table->renameColumn('c', 'd');
            $table->string('n', 7)->nullable()->change();
        });
        Schema::connection('x')->rename('u', 'v');
        DB::statement(<<<SQL
          drop table w
        SQL);
    }
    public function down(): void { Schema::dropIfExists('t'); }
};`;
  expect(lost('php', text)).toEqual([
    't.a dropped',
    't.b dropped',
    't.deleted_at dropped',
    't.c renamed d',
    't.n narrowed varchar(7)',
    'u renamed v',
    'w dropped',
  ]);
});

describe('order', () => {
  const ordered = (files: Record<string, string>, plan?: string) =>
    inRunningOrder(
      Object.entries(files).map(([path, text]) => ({ path, text })),
      plan,
    ).map(({ path }) => path);

  it('follows versions as numbers', () => {
    const paths = ['V1__a.sql', 'z/V1_1__b.sql', 'V2__c.sql', 'V10__d.sql', 'R__views.sql'];
    expect(ordered(Object.fromEntries(paths.toReversed().map((path) => [path, ''])))).toEqual(
      paths,
    );
  });

  it("follows Alembic's revisions and Sqitch's plan", () => {
    const revisions = {
      'a.py': "revision = 'a'\ndown_revision: str = 'b'",
      'b.py': "revision = 'b'\ndown_revision = None",
    };
    expect(ordered(revisions)).toEqual(['b.py', 'a.py']);
    expect(ordered({ 'deploy/a.sql': '', 'deploy/b.sql': '' }, 'b 2026\na [b] 2026')).toEqual([
      'deploy/b.sql',
      'deploy/a.sql',
    ]);
  });

  it('knows the files that run backwards', () => {
    const backwards = ['1_a.down.sql', 'U2__a.sql', 'revert/a.sql', '2026_a/down.sql'];
    expect([...backwards, '3_markdown.sql', 'V4__down_payment.sql'].filter(runsBackwards)).toEqual(
      backwards,
    );
  });
});

it('takes a script with no `up` for a helper', () => {
  expect(toolOf('/m/run.ts', "// Sets up knex.\nknex.migrate['up']();")).toBeUndefined();
});
