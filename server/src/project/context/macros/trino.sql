{% macro trino__type_float() %}double{% endmacro %}
{% macro trino__type_string() %}varchar{% endmacro %}
{% macro trino__type_numeric() %}decimal(28, 6){% endmacro %}
{% macro athena__type_numeric() %}decimal(38, 6){% endmacro %}
{% macro trino__any_value(expression) %}min({{ expression }}){% endmacro %}
{% macro athena__any_value(expression) %}arbitrary({{ expression }}){% endmacro %}
{% macro trino__array_append(array, new_element) %}concat({{ array }}, array[{{ new_element }}]){% endmacro %}
{% macro trino__array_concat(array_1, array_2) %}concat({{ array_1 }}, {{ array_2 }}){% endmacro %}
{% macro trino__array_construct(inputs, data_type) %}{% if inputs %}array[{{ inputs | join(', ') }}]{% else %}null{% endif %}{% endmacro %}
{% macro trino__dateadd(datepart, interval, from_date_or_timestamp) %}date_add('{{ datepart }}', {{ interval }}, {{ from_date_or_timestamp }}){% endmacro %}
{% macro trino__hash(field) %}lower(to_hex(md5(to_utf8(cast({{ field }} as varchar))))){% endmacro %}
{% macro trino__right(string_text, length_expression) %}{{ dbt.bigquery__right(string_text, length_expression) }}{% endmacro %}
{% macro trino__safe_cast(field, type) %}try_cast({{ field }} as {{ type }}){% endmacro %}

{# dbt counts boundaries crossed, and date_diff whole periods, so both ends are truncated first. #}
{% macro trino__datediff(first_date, second_date, datepart) -%}
  date_diff('{{ datepart }}', date_trunc('{{ datepart }}', cast({{ first_date }} as timestamp)), date_trunc('{{ datepart }}', cast({{ second_date }} as timestamp)))
{%- endmacro %}

{% macro trino__listagg(measure, delimiter_text, order_by_clause, limit_num) -%}
  {% set items = 'array_agg(' ~ measure ~ ' ' ~ (order_by_clause or '') ~ ')' -%}
  array_join({{ 'slice(' ~ items ~ ', 1, ' ~ limit_num ~ ')' if limit_num else items }}, {{ delimiter_text }})
{%- endmacro %}
