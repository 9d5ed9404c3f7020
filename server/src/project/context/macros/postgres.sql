{% macro postgres__any_value(expression) %}min({{ expression }}){% endmacro %}
{% macro postgres__current_timestamp() %}now(){% endmacro %}
{% macro postgres__current_timestamp_in_utc_backcompat() %} (current_timestamp at time zone 'utc')::timestamp {% endmacro %}
{% macro postgres__dateadd(datepart, interval, from_date_or_timestamp) %} {{ from_date_or_timestamp }} + ((interval '1 {{ datepart }}') * ({{ interval }})) {% endmacro %}

{# Counts the boundaries crossed: those of the next larger part, scaled, plus the part's own. #}
{% macro postgres__datediff(first_date, second_date, datepart) %}
  {% set larger = {
    'quarter': ('year', 4, 'date'), 'month': ('year', 12, 'date'), 'hour': ('day', 24, 'timestamp'),
    'minute': ('hour', 60, 'timestamp'), 'second': ('minute', 60, 'timestamp'),
    'millisecond': ('minute', 60000, 'timestamp'), 'microsecond': ('minute', 60000000, 'timestamp'),
  } %}
  {% if datepart == 'day' -%}
    (({{ second_date }})::date - ({{ first_date }})::date)
  {%- elif datepart == 'week' -%}
    ({{ datediff(first_date, second_date, 'day') }} / 7 + {{ dbt._week_boundary(first_date, second_date) }})
  {%- elif datepart in larger -%}
    {% set unit, factor, type = larger[datepart] -%}
    {% set whole = 'floor' if datepart.endswith('second') else '' -%}
    ({{ datediff(first_date, second_date, unit) }} * {{ factor }}
      + {{ whole }}(date_part('{{ datepart }}', ({{ second_date }})::{{ type }}))
      - {{ whole }}(date_part('{{ datepart }}', ({{ first_date }})::{{ type }})))
  {%- else -%}
    (date_part('{{ datepart }}', ({{ second_date }})::date) - date_part('{{ datepart }}', ({{ first_date }})::date))
  {%- endif %}
{% endmacro %}

{% macro _week_boundary(first, second) -%}
  {% set forwards = first ~ ' <= ' ~ second -%}
  case when date_part('dow', ({{ first }})::timestamp) <= date_part('dow', ({{ second }})::timestamp)
    then case when {{ forwards }} then 0 else -1 end
    else case when {{ forwards }} then 1 else 0 end
  end
{%- endmacro %}

{% macro postgres__last_day(date, datepart) -%}
  {% set unit, count = ('month', '3') if datepart == 'quarter' else (datepart, '1') -%}
  cast({{ dbt.dateadd('day', '-1', dbt.dateadd(unit, count, dbt.date_trunc(datepart, date))) }} as date)
{%- endmacro %}

{% macro postgres__listagg(measure, delimiter_text, order_by_clause, limit_num) -%}
  {% if limit_num -%}
    array_to_string((array_agg({{ measure }} {{ order_by_clause or '' }}))[1:{{ limit_num }}], {{ delimiter_text }})
  {%- else -%}
    string_agg({{ measure }}, {{ delimiter_text }} {{ order_by_clause or '' }})
  {%- endif %}
{%- endmacro %}

{# Redshift inherits from Postgres, so it has to undo some of the above. #}

{% macro redshift__current_timestamp() %}getdate(){% endmacro %}
{% macro redshift__current_timestamp_backcompat() %}getdate(){% endmacro %}
{% macro redshift__current_timestamp_in_utc_backcompat() %}getdate(){% endmacro %}
{% macro redshift__dateadd(datepart, interval, from_date_or_timestamp) %}{{ dbt.default__dateadd(datepart, interval, from_date_or_timestamp) }}{% endmacro %}
{% macro redshift__datediff(first_date, second_date, datepart) %}{{ dbt.default__datediff(first_date, second_date, datepart) }}{% endmacro %}
{% macro redshift__last_day(date, datepart) %}{{ dbt.default_last_day(date, datepart) }}{% endmacro %}
{% macro redshift__listagg(measure, delimiter_text, order_by_clause, limit_num) %}{{ dbt.default__listagg(measure, delimiter_text, order_by_clause, limit_num) }}{% endmacro %}
{% macro redshift__length(expression) %} len({{ expression }}){% endmacro %}
{% macro redshift__cast_bool_to_text(field) %} case when {{ field }} is true then 'true' when {{ field }} is false then 'false' end::text {% endmacro %}
{% macro redshift__array_append(array, new_element) %}array_concat({{ array }}, array({{ new_element }})){% endmacro %}
{% macro redshift__array_concat(array_1, array_2) %}array_concat({{ array_1 }}, {{ array_2 }}){% endmacro %}
{% macro redshift__array_construct(inputs, data_type) %}array({{ inputs | join(', ') }}){% endmacro %}
