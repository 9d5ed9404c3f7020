export const FRONT_MATTER = `---
name: grainline
description: Use whenever you write, edit, refactor or review a dbt model, its YAML or a macro, to learn what a model's rows mean before the edit and whose meaning changed after it. Also use when asked to propose domain types (money, units, ids) for dbt columns.
---`;

/** `~` stands for a backtick. */
export const PROCEDURE = `# Changing dbt models with Grainline

An edit can double a total while every dbt test passes. Grainline works out what each model means
from the files alone, in seconds, with no dbt run and no warehouse. Use its MCP tools if you have
them. Otherwise use the commands, in the dbt project's folder or with that folder as last argument.

| To learn | MCP tool | Command |
| --- | --- | --- |
| What one row is, and what can be NULL | ~contract~ | ~grainline inventory --select MODEL~ |
| Where a value comes from | ~lineage~ | ~grainline trace MODEL.COLUMN~ |
| Who depends on a column | ~blast_radius~ | ~grainline trace MODEL.COLUMN~ |
| Whose meaning your edits changed | ~changed_contracts~ | ~grainline diff --baseline HEAD~ |
| Which bugs your edits brought | ~findings~ with ~new_only~ | ~grainline check --baseline HEAD~ |
| Whether you kept the team's dbt-bouncer checks | ~conventions~ | ~grainline conventions --select MODEL~ |

## Before you edit

1. Read the contract of the model, and of each model that you will join to. A join that does not
   cover the other side's whole grain repeats rows: aggregate that side first.
2. Before you rename, drop or redefine a column, or change a grain or a filter, see who depends on it.
3. Decide which contracts the task should change. For a refactoring, none.

## After you edit

1. Check the changed contracts and the new findings. Do so after editing a macro, a var or YAML too.
2. Undo any change that the task did not call for. For one that it did, mend each consumer that is
   named, above all those that aggregate, and update the model's tests and description.
3. Fix each new finding at its cause; ~grainline explain RULE~ says how. Do not add ~noqa~, a waiver
   or a ~distinct~ just to silence one. If you think that it is wrong, tell the user why.
4. A model that could not be read is unchecked, not clean. If your edit broke it, mend it.
5. If the project's models have a ~meta.version~, run
   ~grainline version-check --baseline HEAD --only-versioned --write~. Never add dbt's ~versions:~
   for this, which renames the relation.
6. Tell the user which contracts changed and whom that hits. Call ~rebase~ only once they accept
   the changes, never to make a report go away.

## When asked to propose domain types

A domain type says what a number or an id means, so that Grainline can report a sum across
currencies, cents added to dollars, or a join on the wrong id.

1. Pick the few columns that matter: amounts, measures with a unit, and ids that are joined on.
   Prefer those that reach the most models, and trace each to where it enters the project.
2. Take each meaning from evidence: descriptions, the SQL, a neighbouring currency or unit column.
   Where there is none, ask. A wrong type raises false alarms.
3. Show the user the proposal with its evidence. Declare each type once in ~grainline.yml~, at the
   source or staging model; Grainline carries it downstream.

   ~~~yaml
   types:
     money: { fields: [currency] }
     usd: { refines: money, currency: USD }
     order_ref: {}
   models:
     stg_payments: # a source is source_name.table
       columns:
         amount: { type: money, currency: { column: currency } }
         fee: { type: usd }
         order_id: { type: order_ref }
   ~~~

4. Check them with ~findings~ or ~grainline check~, which refuse a misspelt type, model or column.
   Each ~aggregation_not_well_typed~, ~domain_type_contradiction~ or ~join_key_type_mismatch~ is a
   bug in the SQL or a wrong declaration: read the SQL, and say which.
5. See that the types reach the marts, in ~contract~ or ~grainline inventory --format json~. A type
   is lost when it is multiplied by a rate; declare the result again.`.replaceAll('~', '`');
