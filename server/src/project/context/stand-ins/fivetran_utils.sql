{# Stand-ins for fivetran_utils: SQL that means the same, for analysis. Each `default__name` also defines `name`. #}

{# Where the source's columns are not all known, each staging column is taken to be there. #}
{% macro fill_staging_columns(source_columns, staging_columns) -%}
  {% set is_open = not _grainline.is_known(source_columns) -%}
  {% set present = _grainline.known_items(source_columns) | map(attribute='name') | map('lower') | list -%}
  {% for column in staging_columns -%}
    {% set name = fivetran_utils.quote_column(column) %}
    {{ name if is_open or column.name | lower in present else 'cast(null as ' ~ column.datatype ~ ')' }} as {{ column.alias or name }}{{ ',' if not loop.last }}
  {%- endfor %}
{% endmacro %}

{% macro quote_column(column) -%}
  {{ adapter.quote(column.name | upper if target.type == 'snowflake' else column.name) if column.quote else column.name }}
{%- endmacro %}

{% macro default__source_relation(union_schema_variable='union_schemas', union_database_variable='union_databases') %}
  {% set schemas = var(union_schema_variable, none) %}
  {% set origins = schemas or var(union_database_variable, none) %}
  {% if origins %}
    , case
      {% for origin in origins | map('lower') %}
        when lower(_dbt_source_relation) like '%{{ origin }}%' then '{{ origin }}'
      {% endfor %}
    end as source_relation
  {% else %}
    , cast('' as {{ dbt.type_string() }}) as source_relation
  {% endif %}
{% endmacro %}

{% macro add_dbt_source_relation() -%}
  {{ ', _dbt_source_relation' if var('union_schemas', none) or var('union_databases', none) }}
{%- endmacro %}

{% macro union_data(table_identifier, database_variable, schema_variable, default_database, default_schema, default_variable, union_schema_variable='union_schemas', union_database_variable='union_databases') -%}
  {% if var(union_schema_variable, none) or var(union_database_variable, none) -%}
    {{ _grainline.unknown('which tables fivetran_utils.union_data finds needs a warehouse') }}
  {%- else -%}
    select * from {{ source(default_schema, table_identifier) }}
  {%- endif %}
{%- endmacro %}

{# A pass-through column is a name, or a dict with `name` and perhaps `alias` and `transform_sql`. #}

{% macro add_pass_through_columns(base_columns, pass_through_var) %}
  {% for column in pass_through_var or [] %}
    {% set fields = column if column is mapping else {'name': column} %}
    {% do base_columns.append({'name': fields.name, 'alias': fields.get('alias'), 'datatype': dbt.type_string()}) %}
  {% endfor %}
{% endmacro %}

{% macro fill_pass_through_columns(pass_through_variable) %}
  {% for column in var(pass_through_variable, none) or [] %}
    {% set fields = column if column is mapping else {'name': column} %}
    , {{ fields.transform_sql ~ ' as ' if fields.transform_sql }}{{ fields.alias or fields.name }}
  {% endfor %}
{% endmacro %}

{% macro persist_pass_through_columns(pass_through_variable, identifier=none, transform='', coalesce_with=none, except_variable=none) %}
  {% for column in var(pass_through_variable, none) or [] %}
    {% set name = (column.alias or column.name) if column is mapping else column %}
    {% set value = (identifier ~ '.' if identifier else '') ~ name %}
    , {{ transform }}({{ value if coalesce_with is none else 'coalesce(' ~ value ~ ', ' ~ coalesce_with ~ ')' }}) as {{ name }}
  {% endfor %}
{% endmacro %}

{% macro enabled_vars(vars) %}
  {% for name in vars if var(name, true) == false %}{% do return(false) %}{% endfor %}
  {% do return(true) %}
{% endmacro %}

{% macro enabled_vars_one_true(vars) %}
  {% for name in vars if var(name, false) == true %}{% do return(true) %}{% endfor %}
  {% do return(false) %}
{% endmacro %}

{% macro default__string_agg(field_to_agg, delimiter) %} string_agg({{ field_to_agg }}, {{ delimiter }}) {% endmacro %}
{% macro snowflake__string_agg(field_to_agg, delimiter) %} listagg({{ field_to_agg }}, {{ delimiter }}) {% endmacro %}
{% macro redshift__string_agg(field_to_agg, delimiter) %} listagg({{ field_to_agg }}, {{ delimiter }}) {% endmacro %}
{% macro default__array_agg(field_to_agg) %} array_agg({{ field_to_agg }}) {% endmacro %}
{% macro default__max_bool(boolean_field) %} {{ dbt.bool_or(boolean_field) }} {% endmacro %}
{% macro default__ceiling(num) %} ceiling({{ num }}) {% endmacro %}
{% macro default__try_cast(field, type) %} try_cast({{ field }} as {{ type }}) {% endmacro %}
{% macro default__timestamp_add(datepart, interval, from_timestamp) %} {{ dbt.dateadd(datepart, interval, from_timestamp) }} {% endmacro %}
{% macro default__timestamp_diff(first_date, second_date, datepart) %} {{ dbt.datediff(first_date, second_date, datepart) }} {% endmacro %}
{% macro default__json_extract(string, string_path) %}{{ fivetran_utils.json_parse(string, [string_path]) }}{% endmacro %}
{% macro default__json_parse(string, string_path) %} json_extract_path_text({{ string }}, '{{ string_path | join("', '") }}') {% endmacro %}
{% macro bigquery__json_parse(string, string_path) %} json_extract_scalar({{ string }}, '$.{{ string_path | join('.') }}') {% endmacro %}

{% macro default__first_value(first_value_field, partition_field, order_by_field, order='asc') %}
  first_value({{ first_value_field }} ignore nulls) over (partition by {{ partition_field }} order by {{ order_by_field }} {{ order }})
{% endmacro %}
