{# Stand-ins for dbt_date: SQL that means the same, for analysis. #}

{% macro date_part(datepart, date) %}extract({{ datepart }} from {{ date }}){% endmacro %}

{% macro convert_timezone(column, target_tz=none, source_tz=none) -%}
  convert_timezone('{{ source_tz or 'UTC' }}', '{{ target_tz or var('dbt_date:time_zone', 'UTC') }}', cast({{ column }} as {{ dbt.type_timestamp() }}))
{%- endmacro %}

{% macro now(tz=none) %}{{ dbt_date.convert_timezone(dbt.current_timestamp(), tz) }}{% endmacro %}
{% macro today(tz=none) %}cast({{ dbt_date.now(tz) }} as date){% endmacro %}
{% macro n_days_away(n, date=none, tz=none) %}cast({{ dbt.dateadd('day', n | int, date or dbt_date.today(tz)) }} as date){% endmacro %}
{% macro n_days_ago(n, date=none, tz=none) %}{{ dbt_date.n_days_away(-(n | int), date, tz) }}{% endmacro %}
{% macro yesterday(date=none, tz=none) %}{{ dbt_date.n_days_ago(1, date, tz) }}{% endmacro %}
{% macro tomorrow(date=none, tz=none) %}{{ dbt_date.n_days_away(1, date, tz) }}{% endmacro %}

{% macro get_base_dates(start_date=none, end_date=none, n_dateparts=none, datepart='day') %}
  {% set type = dbt.type_timestamp() %}
  {% set bounded = start_date and end_date %}
  {% set first = "cast('" ~ start_date ~ "' as " ~ type ~ ')' if bounded else dbt.dateadd(datepart, -n_dateparts, dbt_date.today()) %}
  {% set last = "cast('" ~ end_date ~ "' as " ~ type ~ ')' if bounded else dbt_date.tomorrow() %}
  select cast(date_{{ datepart }} as {{ type }}) as date_{{ datepart }}
  from ({{ dbt.default__date_spine(datepart, first, last) }}) as spine
{% endmacro %}
