{# What dbt itself gives a model. Each `default__name` also defines `name`, which dispatches. #}

{% macro is_incremental() %}
  {% set existing = adapter.get_relation(this.database, this.schema, this.identifier) if execute %}
  {% do return(true if existing and model.config.materialized == 'incremental' else false) %}
{% endmacro %}

{% macro should_full_refresh() %}
  {% set forced = config.get('full_refresh') %}
  {% do return(flags.FULL_REFRESH if forced is none else forced) %}
{% endmacro %}

{% macro load_relation(relation) %}
  {% do return(adapter.get_relation(relation.database, relation.schema, relation.identifier)) %}
{% endmacro %}

{% macro load_cached_relation(relation) %}{% do return(dbt.load_relation(relation)) %}{% endmacro %}

{% macro get_columns_in_relation(relation) %}
  {% do return(adapter.get_columns_in_relation(relation)) %}
{% endmacro %}

{% macro default__make_temp_relation(base_relation, suffix='__dbt_tmp') %}
  {% do return(base_relation.replace_path(identifier=base_relation.identifier ~ suffix)) %}
{% endmacro %}

{# The body is still rendered, because a ref() in it makes a parent. #}
{% macro statement(name=none, fetch_result=false, auto_begin=true, language='sql') -%}
  {% if execute %}{% do caller() %}{% endif %}
{%- endmacro %}

{% macro run_query(sql) %}
  {% do return(_grainline.unknown('run_query needs a warehouse') if execute else none) %}
{% endmacro %}

{% macro get_columns_in_query(select_sql) %}
  {% do return(_grainline.unknown('get_columns_in_query needs a warehouse')) %}
{% endmacro %}

{% macro get_column_schema_from_query(select_sql, select_sql_header=none) %}
  {% do return(_grainline.unknown('get_column_schema_from_query needs a warehouse')) %}
{% endmacro %}

{% macro set_sql_header(config) %}{% do caller() %}{% endmacro %}

{% macro make_hook_config(sql, inside_transaction) -%}
  {{ tojson({'sql': sql, 'transaction': inside_transaction}) }}
{%- endmacro %}
{% macro before_begin(sql) %}{{ make_hook_config(sql, false) }}{% endmacro %}
{% macro in_transaction(sql) %}{{ make_hook_config(sql, true) }}{% endmacro %}
{% macro after_commit(sql) %}{{ make_hook_config(sql, false) }}{% endmacro %}

{% macro py_current_timestring() %}
  {% do return(modules.datetime.datetime.now().strftime('%Y%m%d%H%M%S%f')) %}
{% endmacro %}

{# Names of relations #}

{% macro default__generate_database_name(custom_database_name=none, node=none) %}
  {% do return(target.database if custom_database_name is none else custom_database_name) %}
{% endmacro %}

{% macro default__generate_schema_name(custom_schema_name=none, node=none) %}
  {% do return(target.schema ~ ('' if custom_schema_name is none else '_' ~ custom_schema_name | trim)) %}
{% endmacro %}

{% macro generate_schema_name_for_env(custom_schema_name, node) %}
  {% set honoured = custom_schema_name is not none and target.name == 'prod' %}
  {% do return(custom_schema_name | trim if honoured else target.schema) %}
{% endmacro %}

{% macro default__generate_alias_name(custom_alias_name=none, node=none) %}
  {% set suffix = '_v' ~ node.version | replace('.', '_') if node.version else '' %}
  {% do return(custom_alias_name | trim if custom_alias_name else node.name ~ suffix) %}
{% endmacro %}

{# Types #}

{% macro default__type_string() %}{{ return(api.Column.translate_type('string')) }}{% endmacro %}
{% macro default__type_timestamp() %}{{ return(api.Column.translate_type('timestamp')) }}{% endmacro %}
{% macro default__type_float() %}{{ return(api.Column.translate_type('float')) }}{% endmacro %}
{% macro default__type_bigint() %}{{ return(api.Column.translate_type('bigint')) }}{% endmacro %}
{% macro default__type_int() %}{{ return(api.Column.translate_type('integer')) }}{% endmacro %}
{% macro default__type_boolean() %}{{ return(api.Column.translate_type('boolean')) }}{% endmacro %}
{% macro default__type_numeric() %}{{ return(api.Column.numeric_type('numeric', 28, 6)) }}{% endmacro %}

{% macro default__cast(field, type) %} cast({{ field }} as {{ type }}) {% endmacro %}
{% macro default__safe_cast(field, type) %} cast({{ field }} as {{ type }}) {% endmacro %}
{% macro default__cast_bool_to_text(field) %} cast({{ field }} as {{ api.Column.translate_type('string') }}) {% endmacro %}

{# Text #}

{% macro default__concat(fields) %}{{ fields | join(' || ') }}{% endmacro %}
{% macro default__hash(field) %}md5(cast({{ field }} as {{ api.Column.translate_type('string') }})){% endmacro %}
{% macro default__length(expression) %} length({{ expression }}
){% endmacro %}
{% macro default__position(substring_text, string_text) %} position({{ substring_text }} in {{ string_text }}){% endmacro %}
{% macro default__replace(field, old_chars, new_chars) %} replace({{ field }}, {{ old_chars }}, {{ new_chars }}) {% endmacro %}
{% macro default__right(string_text, length_expression) %} right({{ string_text }}, {{ length_expression }}){% endmacro %}
{% macro default__split_part(string_text, delimiter_text, part_number) %} split_part({{ string_text }}, {{ delimiter_text }}, {{ part_number }}) {% endmacro %}
{% macro default__string_literal(value) %}'{{ value }}'{% endmacro %}
{% macro default__escape_single_quotes(expression) %}{{ expression | replace("'", "''") }}{% endmacro %}

{# Dates #}

{% macro default__current_timestamp() %}current_timestamp{% endmacro %}
{% macro default__current_timestamp_backcompat() %} current_timestamp::timestamp {% endmacro %}
{% macro default__current_timestamp_in_utc_backcompat() %}{{ dbt.current_timestamp_backcompat() }}{% endmacro %}
{% macro default__snapshot_get_time() %} {{ current_timestamp() }} {% endmacro %}
{% macro default__date(year, month, day) %}to_date('{{ '%04d-%02d-%02d' % (year, month, day) }}', 'YYYY-MM-DD'){% endmacro %}
{% macro default__date_trunc(datepart, date) %}date_trunc('{{ datepart }}', {{ date }}){% endmacro %}
{% macro default__dateadd(datepart, interval, from_date_or_timestamp) %} dateadd({{ datepart }}, {{ interval }}, {{ from_date_or_timestamp }}) {% endmacro %}
{% macro default__datediff(first_date, second_date, datepart) %}datediff({{ datepart }}, {{ first_date }}, {{ second_date }}){% endmacro %}
{% macro default__last_day(date, datepart) %}{{ dbt.default_last_day(date, datepart) }}{% endmacro %}

{% macro default_last_day(date, datepart) -%}
  {% set next_period = dbt.dateadd(datepart, '1', dbt.date_trunc(datepart, date)) -%}
  cast({{ dbt.dateadd('day', '-1', next_period) }} as date)
{%- endmacro %}

{# Series. dbt asks the warehouse for a spine's length; leaving it to the query avoids a hole. #}

{% macro default__generate_series(upper_bound) %}
  select distinct generated_number
  from generate_series(1, {{ upper_bound }}) as series (generated_number)
{% endmacro %}

{% macro default__date_spine(datepart, start_date, end_date) %}
  select distinct {{ dbt.dateadd(datepart, '(generated_number - 1)', start_date) }} as date_{{ datepart }}
  from generate_series(1, {{ dbt.datediff(start_date, end_date, datepart) }}) as series (generated_number)
{% endmacro %}

{% macro default__get_intervals_between(start_date, end_date, datepart) %}
  {% do return(_grainline.unknown('get_intervals_between needs a warehouse') if execute else 1) %}
{% endmacro %}

{% macro default__get_powers_of_two(upper_bound) %}
  {% for power in range(1, 100) if 2 ** power >= upper_bound %}{% do return(power) %}{% endfor %}
{% endmacro %}

{# Aggregates, arrays and operators #}

{% macro default__any_value(expression) %}any_value({{ expression }}){% endmacro %}
{% macro default__bool_or(expression) %}bool_or({{ expression }}){% endmacro %}

{% macro default__listagg(measure, delimiter_text="','", order_by_clause=none, limit_num=none) -%}
  {% set ordering = ' within group (' ~ order_by_clause ~ ')' if order_by_clause else '' -%}
  {% if limit_num -%}
    array_to_string(array_slice(array_agg({{ measure }}){{ ordering }}, 0, {{ limit_num }}), {{ delimiter_text }})
  {%- else -%}
    listagg({{ measure }}, {{ delimiter_text }}){{ ordering }}
  {%- endif %}
{%- endmacro %}

{% macro default__array_append(array, new_element) %}array_append({{ array }}, {{ new_element }}){% endmacro %}
{% macro default__array_concat(array_1, array_2) %}array_cat({{ array_1 }}, {{ array_2 }}){% endmacro %}

{% macro default__array_construct(inputs=[], data_type=api.Column.translate_type('integer')) -%}
  array[{{ inputs | join(', ') }}]{% if not inputs %}::{{ data_type }}[]{% endif %}
{%- endmacro %}

{% macro default__equals(expr1, expr2) %}({{ expr1 }} = {{ expr2 }}){% endmacro %}
{% macro default__except() %} except {% endmacro %}
{% macro default__intersect() %} intersect {% endmacro %}
